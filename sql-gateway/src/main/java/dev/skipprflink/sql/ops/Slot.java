package dev.skipprflink.sql.ops;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.ops.runtime.Times;
import dev.skipprflink.sql.scan.ArrowValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.flink.table.data.GenericRowData;

/**
 * A column or field as the ops so far have left it, and where its values are. The ops of a program
 * share one list of vectors: those of the input, then one for each value that is computed.
 *
 * @param column its name and type. The fields of a record are not its children, but {@code fields}.
 * @param path an index into the vectors, then into the children of each record. Empty for what only
 *     other namespaces have, which reads as null and does not come out.
 */
record Slot(Column column, List<Integer> path, List<Slot> fields) {
  static Slot at(Column column, List<Integer> path) {
    List<Slot> fields = new ArrayList<>();
    if (column.kind() == ColumnType.Kind.RECORD) {
      for (Column child : column.children()) {
        fields.add(
            at(
                child,
                path.isEmpty()
                    ? path
                    : Stream.concat(path.stream(), Stream.of(fields.size())).toList()));
      }
    }
    return new Slot(column, path, fields);
  }

  String name() {
    return column.name();
  }

  boolean isAbsent() {
    return path.isEmpty();
  }

  boolean isRecord() {
    return column.kind() == ColumnType.Kind.RECORD;
  }

  Slot named(String name) {
    return new Slot(
        new Column(column.id(), name, name, column.type(), column.children()), path, fields);
  }

  Slot withFields(List<Slot> others) {
    return new Slot(column, path, others);
  }

  /** Without what is absent. A record needs a field to be present. */
  Optional<Slot> present() {
    List<Slot> present = fields.stream().flatMap(field -> field.present().stream()).toList();
    return isAbsent() || (isRecord() && present.isEmpty())
        ? Optional.empty()
        : Optional.of(withFields(present));
  }

  /** The column, with the fields that it has now. */
  Column shape() {
    return isRecord()
        ? new Column(
            column.id(),
            name(),
            column.source(),
            column.type(),
            fields.stream().map(Slot::shape).toList())
        : column;
  }

  FieldVector vector(List<FieldVector> vectors) {
    FieldVector vector = vectors.get(path.get(0));
    for (int child : path.subList(1, path.size())) {
      vector = (FieldVector) ((StructVector) vector).getChildByOrdinal(child);
    }
    return vector;
  }

  /** Flink's internal value by row number. */
  IntFunction<Object> reader(List<FieldVector> vectors) {
    if (isAbsent()) {
      return row -> null;
    }
    FieldVector vector = vector(vectors);
    IntFunction<Object> value;
    if (isRecord()) {
      List<IntFunction<Object>> readers =
          fields.stream().map(field -> field.reader(vectors)).toList();
      value = row -> GenericRowData.of(readers.stream().map(reader -> reader.apply(row)).toArray());
    } else if (vector instanceof TimeMicroVector times) {
      value = row -> Times.millisOfDay(times.get(row));
    } else {
      value = ArrowValues.present(column, vector);
    }
    return row -> vector.isNull(row) ? null : value.apply(row);
  }
}
