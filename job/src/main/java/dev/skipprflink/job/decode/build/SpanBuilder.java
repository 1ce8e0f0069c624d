package dev.skipprflink.job.decode.build;

import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;

/** A column whose values are spans, end to end, of something else: bytes or elements. */
abstract class SpanBuilder extends ColumnBuilder {
  private int[] offsets = new int[1];

  /** Where the next span starts. */
  final int spanStart() {
    return offsets[size()];
  }

  final void setSpan(int index, int end) {
    int filled = size();
    markPresent(index);
    if (index > filled) {
      Arrays.fill(offsets, filled + 1, index + 1, offsets[filled]);
    }
    offsets[index + 1] = end;
  }

  final ArrowBuf exportOffsets(int count) {
    Arrays.fill(offsets, size() + 1, count + 1, spanStart());
    return Buffers.of(offsets, count + 1);
  }

  @Override
  final void resize(int newCapacity) {
    offsets = Arrays.copyOf(offsets, newCapacity + 1);
  }
}
