package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import java.util.Arrays;

/** Builds {@link Lines} whose bytes are not the source's own, and keeps each record's offset. */
final class LinesBuilder {
  private final Payload payload;
  private final long offset;
  private final Layout layout;
  private byte[] bytes;
  private int length;
  private long[] shifts = new long[16];
  private int shiftCount;

  LinesBuilder(Payload payload, long offset, Layout layout, int capacity) {
    this.payload = payload;
    this.offset = offset;
    this.layout = layout;
    this.bytes = new byte[capacity];
  }

  /** Says where in the source the next byte lies. */
  void mark(long sourceOffset) {
    if (shiftCount == shifts.length) {
      shifts = Arrays.copyOf(shifts, 2 * shiftCount);
    }
    shifts[shiftCount++] = length;
    shifts[shiftCount++] = sourceOffset - offset - length;
  }

  void add(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  void add(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
  }

  Layout layout() {
    return layout;
  }

  Lines build() {
    return new Lines(
        payload.uri(),
        payload.key(),
        offset,
        bytes,
        length,
        layout,
        Arrays.copyOf(shifts, shiftCount));
  }

  private void reserve(int count) {
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + count + 1, length + length / 2));
    }
  }
}
