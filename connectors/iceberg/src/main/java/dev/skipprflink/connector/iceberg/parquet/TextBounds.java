package dev.skipprflink.connector.iceberg.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;

/** Shortens a value to a bound that is cheap to keep until the footer, and still holds. */
enum TextBounds {
  TEXT,
  BYTES;

  private static final int MAX_CHARACTERS = 256;

  /** This many bytes of UTF-8 hold more than that many whole characters. */
  private static final int ENOUGH_BYTES = 4 * (MAX_CHARACTERS + 1);

  Binary lower(byte[] text, int from, int to) {
    return to - from <= ENOUGH_BYTES || this == BYTES
        ? whole(text, from, Math.min(to, from + ENOUGH_BYTES))
        : Binary.fromString(UnicodeUtil.truncateStringMin(start(text, from), MAX_CHARACTERS));
  }

  Binary upper(byte[] text, int from, int to) {
    if (to - from <= ENOUGH_BYTES) {
      return whole(text, from, to);
    }
    if (this == BYTES) {
      ByteBuffer above =
          BinaryUtil.truncateBinaryMax(
              ByteBuffer.wrap(text, from, to - from).slice(), ENOUGH_BYTES);
      return above == null ? whole(text, from, to) : Binary.fromConstantByteBuffer(above);
    }
    String above = UnicodeUtil.truncateStringMax(start(text, from), MAX_CHARACTERS);
    return above == null ? whole(text, from, to) : Binary.fromString(above);
  }

  private static String start(byte[] text, int from) {
    return new String(text, from, ENOUGH_BYTES, UTF_8);
  }

  private static Binary whole(byte[] text, int from, int to) {
    return Binary.fromConstantByteArray(Arrays.copyOfRange(text, from, to));
  }
}
