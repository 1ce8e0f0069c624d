package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * Collects one column in heap arrays, to be copied in bulk into an Arrow vector. Values are set at
 * rising indexes, and an index that is skipped is null, so an absent field costs its row nothing.
 */
public abstract class ColumnBuilder {
  private long[] validity = new long[0];
  private int capacity;
  private int size;

  ColumnBuilder() {}

  static ColumnBuilder of(Column column) {
    return switch (column.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          new BitsBuilder(column.kind());
      case DECIMAL -> new DecimalBuilder();
      case STRING, BINARY -> new TextBuilder();
      case RECORD -> new RecordBuilder(column.children());
      case ARRAY -> new ArrayBuilder(of(column.element()));
    };
  }

  /**
   * Forgets the values from {@code index} on, and their elements. The fields of a record are left
   * to the caller, who knows which few of them were set.
   */
  public void truncate(int index) {
    if (index < size) {
      validity[index >>> 6] &= (1L << index) - 1;
      Arrays.fill(validity, (index >>> 6) + 1, words(size), 0);
      size = index;
    }
  }

  /** Sets a cell that is not null, and is of this column's type. */
  abstract void setCell(int index, Cell cell);

  /** Makes room for exactly so many values. */
  abstract void resize(int newCapacity);

  /** Adds the buffers that follow the validity bits, and fills the vector's children. */
  abstract void export(int count, List<ArrowBuf> buffers, FieldVector vector);

  final void write(int index, Cell cell) {
    if (!(cell instanceof Cell.Null)) {
      setCell(index, cell);
    }
  }

  /** One past the last index that may hold a value. */
  final int size() {
    return size;
  }

  final void markPresent(int index) {
    if (index >= capacity) {
      setCapacity(Math.max(index + 1, 2 * capacity));
    }
    validity[index >>> 6] |= 1L << index;
    size = index + 1;
  }

  /** Moves the first {@code count} values into the empty vector, and starts again. */
  final void moveTo(FieldVector vector, int count) {
    // An undone row can leave the size among elements that no longer exist.
    truncate(count);
    // Shrinking too, or every column would keep the room that its largest batch needed.
    if (count > capacity || count < capacity / 4) {
      setCapacity(count);
    }
    int nulls = count;
    for (long word : validity) {
      nulls -= Long.bitCount(word);
    }
    List<ArrowBuf> buffers = new ArrayList<>(3);
    try {
      buffers.add(Buffers.of(validity, words(count)));
      export(count, buffers, vector);
      vector.loadFieldBuffers(new ArrowFieldNode(count, nulls), buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
    truncate(0);
  }

  private void setCapacity(int newCapacity) {
    capacity = newCapacity;
    validity = Arrays.copyOf(validity, words(newCapacity));
    resize(newCapacity);
  }

  static int words(int bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE;
  }
}
