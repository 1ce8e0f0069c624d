package dev.skipprflink.connector.iceberg.parquet;

import java.util.Arrays;

/** Reads Parquet's mix of repeated and bit-packed runs, as {@link HybridRuns} writes it. */
final class RunDecoder {
  private RunDecoder() {}

  /** Fills the first {@code count} of {@code out}. Eight readable bytes must follow the runs. */
  static void decode(byte[] bytes, int from, int bitWidth, int[] out, int count) {
    long mask = (1L << bitWidth) - 1;
    int at = from;
    for (int done = 0; done < count; ) {
      long header = 0;
      int shift = 0;
      do {
        header |= (long) (bytes[at] & 0x7F) << shift;
        shift += 7;
      } while (bytes[at++] < 0);
      long length = header >>> 1;
      if ((header & 1) == 0) {
        int end = done + (int) Math.min(length, count - done);
        Arrays.fill(out, done, end, (int) (ByteSink.getLong(bytes, at) & mask));
        at += (bitWidth + 7) / 8;
        done = end;
      } else {
        int end = done + (int) Math.min(length * 8, count - done);
        unpack(bytes, at, bitWidth, out, done, end);
        done = end;
        at += (int) (length * bitWidth);
      }
    }
  }

  /** Four values at a time, where one word is sure to hold them. */
  private static void unpack(byte[] bytes, int at, int bitWidth, int[] out, int from, int end) {
    long mask = (1L << bitWidth) - 1;
    long bit = (long) at * Byte.SIZE;
    int next = from;
    for (;
        4 * bitWidth <= Long.SIZE - Byte.SIZE && next + 4 <= end;
        next += 4, bit += 4L * bitWidth) {
      long word = ByteSink.getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7);
      out[next] = (int) (word & mask);
      out[next + 1] = (int) ((word >>> bitWidth) & mask);
      out[next + 2] = (int) ((word >>> (2 * bitWidth)) & mask);
      out[next + 3] = (int) ((word >>> (3 * bitWidth)) & mask);
    }
    for (; next < end; next++, bit += bitWidth) {
      out[next] = (int) ((ByteSink.getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask);
    }
  }
}
