package dev.skipprflink.sql.ops;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.ops.runtime.Times;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/** Writes Flink's internal values into Arrow vectors. Rows come in order, and may be left out. */
final class ArrowWriters {
  private ArrowWriters() {}

  static ObjIntConsumer<Object> of(Column column, FieldVector vector) {
    ObjIntConsumer<Object> present = present(column, vector);
    return (value, row) -> {
      if (value == null) {
        vector.setNull(row);
      } else {
        present.accept(value, row);
      }
    };
  }

  private static ObjIntConsumer<Object> present(Column column, FieldVector vector) {
    return switch (column.kind()) {
      case BOOLEAN -> (value, row) -> ((BitVector) vector).setSafe(row, (Boolean) value ? 1 : 0);
      case INT -> (value, row) -> ((IntVector) vector).setSafe(row, (Integer) value);
      case LONG -> (value, row) -> ((BigIntVector) vector).setSafe(row, (Long) value);
      case FLOAT -> (value, row) -> ((Float4Vector) vector).setSafe(row, (Float) value);
      case DOUBLE -> (value, row) -> ((Float8Vector) vector).setSafe(row, (Double) value);
      case DECIMAL ->
          (value, row) ->
              ((DecimalVector) vector)
                  .setSafe(
                      row,
                      ((DecimalData) value)
                          .toBigDecimal()
                          .setScale(column.type().scale(), RoundingMode.HALF_UP));
      case STRING ->
          (value, row) -> ((VarCharVector) vector).setSafe(row, ((StringData) value).toBytes());
      case BINARY -> (value, row) -> ((VarBinaryVector) vector).setSafe(row, (byte[]) value);
      case DATE -> (value, row) -> ((DateDayVector) vector).setSafe(row, (Integer) value);
      case TIME -> (value, row) -> ((TimeMicroVector) vector).setSafe(row, (Integer) value * 1000L);
      case TIMESTAMP, TIMESTAMPTZ ->
          (value, row) ->
              ((TimeStampVector) vector).setSafe(row, Times.micros((TimestampData) value));
      case RECORD -> record(column, (StructVector) vector);
      case ARRAY -> array(column.element(), (ListVector) vector);
    };
  }

  private static ObjIntConsumer<Object> record(Column column, StructVector vector) {
    List<RowData.FieldGetter> getters = new ArrayList<>();
    List<ObjIntConsumer<Object>> writers = new ArrayList<>();
    for (Column field : column.children()) {
      getters.add(RowData.createFieldGetter(FlinkTypes.of(field).getLogicalType(), getters.size()));
      writers.add(of(field, (FieldVector) vector.getChildByOrdinal(writers.size())));
    }
    return (value, row) -> {
      vector.setIndexDefined(row);
      for (int i = 0; i < getters.size(); i++) {
        writers.get(i).accept(getters.get(i).getFieldOrNull((RowData) value), row);
      }
    };
  }

  private static ObjIntConsumer<Object> array(Column element, ListVector vector) {
    ArrayData.ElementGetter getter =
        ArrayData.createElementGetter(FlinkTypes.of(element).getLogicalType());
    ObjIntConsumer<Object> writer = of(element, vector.getDataVector());
    return (value, row) -> {
      ArrayData array = (ArrayData) value;
      int start = vector.startNewValue(row);
      for (int i = 0; i < array.size(); i++) {
        writer.accept(getter.getElementOrNull(array, i), start + i);
      }
      vector.endValue(row, array.size());
    };
  }
}
