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
        for (long bit = 0; done < end; done++, bit += bitWidth) {
          out[done] =
              (int) ((ByteSink.getLong(bytes, at + (int) (bit >>> 3)) >>> (bit & 7)) & mask);
        }
        at += (int) (length * bitWidth);
      }
    }
  }
}
