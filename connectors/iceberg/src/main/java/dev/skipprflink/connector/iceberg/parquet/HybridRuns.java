package dev.skipprflink.connector.iceberg.parquet;

/**
 * Parquet's hybrid of repeated and bit-packed runs, for levels and dictionary ids. No run is
 * padded, so the output of one call may be followed by that of another.
 */
final class HybridRuns {
  private static final int GROUP = 8;

  /** A shorter repetition saves less than the two run headers that it costs. */
  private static final int MIN_REPEATED_BITS = 48;

  private HybridRuns() {}

  static int bitWidth(int maxValue) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
  }

  static void write(int[] values, int count, int bitWidth, ByteSink out) {
    int minRepeats = Math.max(GROUP, MIN_REPEATED_BITS / bitWidth);
    int written = 0;
    int at = 0;
    while (at + GROUP <= count) {
      int repeats = startsAlike(values, at) ? repeats(values, at, count) : 0;
      if (repeats >= minRepeats) {
        writePacked(values, written, at, bitWidth, out);
        writeRepeated(values[at], repeats, bitWidth, out);
        at += repeats;
        written = at;
      } else {
        at += GROUP;
      }
    }
    writePacked(values, written, at, bitWidth, out);
    while (at < count) {
      int repeats = repeats(values, at, count);
      writeRepeated(values[at], repeats, bitWidth, out);
      at += repeats;
    }
  }

  static void writeRepeated(int value, int count, int bitWidth, ByteSink out) {
    out.writeVarInt(count << 1);
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      out.write(value >>> shift);
    }
  }

  /** Writes values of one bit, which an Arrow bitmap has packed already. */
  static void writeBitmap(byte[] bitmap, int count, ByteSink out) {
    int groups = count / GROUP;
    if (groups > 0) {
      out.writeVarInt((groups << 1) | 1);
      out.write(bitmap, 0, groups);
    }
    for (int bit = groups * GROUP; bit < count; bit++) {
      writeRepeated(ByteSink.getBit(bitmap, bit), 1, 1, out);
    }
  }

  private static boolean startsAlike(int[] values, int at) {
    int first = values[at];
    return ((first ^ values[at + 1]) | (first ^ values[at + 4]) | (first ^ values[at + 7])) == 0;
  }

  private static int repeats(int[] values, int from, int count) {
    int end = from + 1;
    while (end < count && values[end] == values[from]) {
      end++;
    }
    return end - from;
  }

  private static void writePacked(int[] values, int from, int to, int bitWidth, ByteSink out) {
    int groups = (to - from) / GROUP;
    if (groups == 0) {
      return;
    }
    out.writeVarInt((groups << 1) | 1);
    byte[] bytes = out.reserve((long) groups * bitWidth);
    int at = out.size();
    long word = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << bits;
      bits += bitWidth;
      if (bits >= Integer.SIZE) {
        ByteSink.putInt(bytes, at, (int) word);
        at += Integer.BYTES;
        word >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    ByteSink.putInt(bytes, at, (int) word);
    out.resize(at + bits / Byte.SIZE);
  }
}
