package dev.skipprflink.connector.iceberg.parquet;

import java.util.Arrays;
import java.util.Optional;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/** Strings and binary values: each is its length, then its bytes, by which they sort unsigned. */
record TextCodec(TextBounds shortened) implements PlainCodec {
  /** Shorter strings are cheaper to bring onto the heap all at once than one by one. */
  private static final int LONG_TEXT_BYTES = 256;

  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    int count = selection.count();
    ByteSink offsetCopy = scratch.encoded();
    int values = selection.position(count - 1) + 1;
    offsetCopy.write(vector.getOffsetBuffer(), 0, (values + 1) * Integer.BYTES);
    byte[] offsets = offsetCopy.array();
    int textBytes = ByteSink.getInt(offsets, values * Integer.BYTES);

    ArrowBuf data = vector.getDataBuffer();
    boolean oneByOne = textBytes / count >= LONG_TEXT_BYTES;
    ByteSink textCopy = scratch.copied();
    textCopy.write(data, 0, oneByOne ? 0 : textBytes);
    byte[] text = textCopy.array();

    byte[] plain = out.reserve((long) count * Integer.BYTES + textBytes);
    int at = out.size();
    for (int i = 0; i < count; i++) {
      int offsetAt = selection.position(i) * Integer.BYTES;
      int start = ByteSink.getInt(offsets, offsetAt);
      int length = ByteSink.getInt(offsets, offsetAt + Integer.BYTES) - start;
      ByteSink.putInt(plain, at, length);
      at += Integer.BYTES;
      if (oneByOne) {
        data.getBytes(start, plain, at, length);
      } else {
        System.arraycopy(text, start, plain, at, length);
      }
      at += length;
    }
    out.resize(at);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    int min = from;
    int max = from;
    long minPrefix = prefix(plain, from);
    long maxPrefix = minPrefix;
    for (int at = end(plain, from); at < to; at = end(plain, at)) {
      long prefix = prefix(plain, at);
      if (prefix <= minPrefix && compare(plain, at, min) < 0) {
        min = at;
        minPrefix = prefix;
      } else if (prefix >= maxPrefix && compare(plain, at, max) > 0) {
        max = at;
        maxPrefix = prefix;
      }
    }
    bounds.updateStats(shortened.lower(plain, min + Integer.BYTES, end(plain, min)));
    bounds.updateStats(shortened.upper(plain, max + Integer.BYTES, end(plain, max)));
  }

  @Override
  public Optional<ValueDictionary> newDictionary() {
    return Optional.of(ValueDictionary.ofText());
  }

  /** Where the value that starts at {@code at} ends. */
  static int end(byte[] plain, int at) {
    return at + Integer.BYTES + ByteSink.getInt(plain, at);
  }

  /** The first eight bytes, padded with zeros, as a long that sorts as they do. */
  private static long prefix(byte[] plain, int at) {
    int length = ByteSink.getInt(plain, at);
    long word = ByteSink.getLong(plain, at + Integer.BYTES);
    long kept = length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
    return Long.reverseBytes(kept) ^ Long.MIN_VALUE;
  }

  private static int compare(byte[] plain, int left, int right) {
    return Arrays.compareUnsigned(
        plain,
        left + Integer.BYTES,
        end(plain, left),
        plain,
        right + Integer.BYTES,
        end(plain, right));
  }
}
