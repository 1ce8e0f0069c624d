package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A column whose values fit 64 bits, in the form of {@link Cell.Bits}. */
public final class BitsBuilder extends ColumnBuilder {
  private final Kind kind;
  private long[] values = new long[0];

  BitsBuilder(Kind kind) {
    this.kind = kind;
  }

  public void set(int index, long bits) {
    markPresent(index);
    values[index] = bits;
  }

  @Override
  public void truncate(int index) {
    if (index < size()) {
      Arrays.fill(values, index, size(), 0);
    }
    super.truncate(index);
  }

  @Override
  void setCell(int index, Cell cell) {
    set(index, ((Cell.Bits) cell).bits());
  }

  @Override
  void resize(int newCapacity) {
    values = Arrays.copyOf(values, newCapacity);
  }

  @Override
  void export(int count, List<ArrowBuf> buffers, FieldVector vector) {
    if (kind == Kind.BOOLEAN) {
      buffers.add(Buffers.of(packed(count), words(count)));
    } else if (kind == Kind.DATE || kind == Kind.INT || kind == Kind.FLOAT) {
      buffers.add(Buffers.of(narrowed(count), count));
    } else {
      buffers.add(Buffers.of(values, count));
    }
  }

  private long[] packed(int count) {
    long[] packed = new long[words(count)];
    for (int i = 0; i < count; i++) {
      packed[i >>> 6] |= values[i] << i;
    }
    return packed;
  }

  private int[] narrowed(int count) {
    int[] narrowed = new int[count];
    for (int i = 0; i < count; i++) {
      narrowed[i] = (int) values[i];
    }
    return narrowed;
  }
}
