package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.schema.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;

/** A column of records. A record's fields are set at the index of the record. */
public final class RecordBuilder extends ColumnBuilder {
  private final List<ColumnBuilder> fields = new ArrayList<>();

  RecordBuilder(List<Column> columns) {
    for (Column column : columns) {
      fields.add(ColumnBuilder.of(column));
    }
  }

  public ColumnBuilder field(int position) {
    return fields.get(position);
  }

  /** Says that there is a record here, even if all its fields are null. */
  public void set(int index) {
    markPresent(index);
  }

  @Override
  void setCell(int index, Cell cell) {
    set(index);
    ((Cell.Fields) cell)
        .byPosition()
        .forEach((position, value) -> field(position).write(index, value));
  }

  @Override
  void resize(int newCapacity) {}

  @Override
  void export(int count, List<ArrowBuf> buffers, FieldVector vector) {
    moveFieldsTo(vector.getChildrenFromFields(), count);
  }

  void moveFieldsTo(List<FieldVector> vectors, int count) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).moveTo(vectors.get(i), count);
    }
  }
}
