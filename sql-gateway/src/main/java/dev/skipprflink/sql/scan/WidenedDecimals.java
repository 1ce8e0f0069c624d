package dev.skipprflink.sql.scan;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/**
 * Gives decimals the precision of their column. Iceberg's reader leaves them that of their file,
 * which is less if the column was widened since, and Flink stores the two differently.
 */
final class WidenedDecimals {
  private WidenedDecimals() {}

  /** For the internal values of one column, null included. */
  static UnaryOperator<Object> of(Column column) {
    if (!holdsDecimals(column)) {
      return UnaryOperator.identity();
    }
    UnaryOperator<Object> widen =
        switch (column.kind()) {
          case RECORD -> record(column.children());
          case ARRAY -> array(column.element());
          default -> decimal(column.type());
        };
    return value -> value == null ? null : widen.apply(value);
  }

  private static boolean holdsDecimals(Column column) {
    return column.kind() == ColumnType.Kind.DECIMAL
        || column.children().stream().anyMatch(WidenedDecimals::holdsDecimals);
  }

  private static UnaryOperator<Object> decimal(ColumnType type) {
    return value ->
        ((DecimalData) value).precision() == type.precision()
            ? value
            : DecimalData.fromBigDecimal(
                ((DecimalData) value).toBigDecimal(), type.precision(), type.scale());
  }

  private static UnaryOperator<Object> record(List<Column> fields) {
    List<UnaryOperator<Object>> widen = fields.stream().map(WidenedDecimals::of).toList();
    List<RowData.FieldGetter> getters =
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> RowData.createFieldGetter(FlinkTypes.of(fields.get(i)).getLogicalType(), i))
            .toList();
    return value -> {
      GenericRowData row = new GenericRowData(getters.size());
      for (int i = 0; i < getters.size(); i++) {
        row.setField(i, widen.get(i).apply(getters.get(i).getFieldOrNull((RowData) value)));
      }
      return row;
    };
  }

  private static UnaryOperator<Object> array(Column element) {
    UnaryOperator<Object> widen = of(element);
    ArrayData.ElementGetter getter =
        ArrayData.createElementGetter(FlinkTypes.of(element).getLogicalType());
    return value -> {
      Object[] elements = new Object[((ArrayData) value).size()];
      Arrays.setAll(elements, i -> widen.apply(getter.getElementOrNull((ArrayData) value, i)));
      return new GenericArrayData(elements);
    };
  }
}
