package dev.skipprflink.job.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches in text whose ASCII characters are single bytes. Each returns {@code to} for none. */
final class Bytes {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  static boolean isLineEnd(byte value) {
    return value == '\n' || value == '\r';
  }

  static boolean isBlank(byte value) {
    return value == ' ' || value == '\t' || isLineEnd(value);
  }

  static int nextNonBlank(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  static int nextLineEnd(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && !isLineEnd(bytes[at])) {
      at++;
    }
    return at;
  }

  static int next(char ascii, byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] != ascii) {
      at++;
    }
    return at;
  }

  static int nextNonAscii(byte[] bytes, int from, int to) {
    int at = from;
    while (at <= to - Long.BYTES && ((long) LONGS.get(bytes, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    return at;
  }

  /** The next quote, backslash or control character. */
  static int nextSpecial(byte quote, byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long below =
          ((word ^ (ONES * quote)) - ONES) | ((word ^ (ONES * '\\')) - ONES) | (word - ONES * ' ');
      long marks = below & ~word & HIGH_BITS;
      if (marks != 0) {
        return at + (Long.numberOfTrailingZeros(marks) >>> 3);
      }
    }
    while (at < to && bytes[at] != quote && bytes[at] != '\\' && (bytes[at] & 0xFF) >= ' ') {
      at++;
    }
    return at;
  }
}
