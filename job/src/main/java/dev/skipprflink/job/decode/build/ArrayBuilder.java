package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.decode.rules.Cell;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A column of arrays. Set the elements from {@link #nextElement} on, and then the array. */
public final class ArrayBuilder extends SpanBuilder {
  private final ColumnBuilder elements;

  ArrayBuilder(ColumnBuilder elements) {
    this.elements = elements;
  }

  public ColumnBuilder elements() {
    return elements;
  }

  public int nextElement() {
    return spanStart();
  }

  /** Sets the array to the elements from {@link #nextElement} up to {@code end}. */
  public void set(int index, int end) {
    setSpan(index, end);
  }

  @Override
  public void truncate(int index) {
    super.truncate(index);
    elements.truncate(nextElement());
  }

  @Override
  void setCell(int index, Cell cell) {
    int next = nextElement();
    for (Cell item : ((Cell.Items) cell).items()) {
      elements.write(next++, item);
    }
    set(index, next);
  }

  @Override
  void export(int count, List<ArrowBuf> buffers, FieldVector vector) {
    buffers.add(exportOffsets(count));
    elements.moveTo(vector.getChildrenFromFields().get(0), nextElement());
  }
}
