package dev.skipprflink.sql.stats;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.result.JavaValues;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Of booleans, numbers and times. NaN is counted, and is neither the least nor the greatest. */
final class OrderedStats extends FieldStats {
  private final ColumnType.Kind kind;
  private final LogicalType type;
  private Object min;
  private Object max;
  private long nans;
  private long trues;

  OrderedStats(String name, Column column) {
    super(name, column);
    kind = column.kind();
    type = typeOf(column);
  }

  @Override
  void addValue(Object value) {
    if ((value instanceof Double wide && wide.isNaN())
        || (value instanceof Float narrow && narrow.isNaN())) {
      nans++;
      return;
    }
    if (value instanceof Boolean flag && flag) {
      trues++;
    }
    @SuppressWarnings("unchecked") // All values of a field have one class.
    Comparable<Object> ordered = (Comparable<Object>) value;
    if (min == null || ordered.compareTo(min) < 0) {
      min = value;
    }
    if (max == null || ordered.compareTo(max) > 0) {
      max = value;
    }
  }

  @Override
  void describe(Map<String, Object> figures) {
    List<Object> shown = JavaValues.row(RowType.of(type, type)).apply(GenericRowData.of(min, max));
    figures.put("min", shown.get(0));
    figures.put("max", shown.get(1));
    if (kind == ColumnType.Kind.BOOLEAN) {
      figures.put("trues", trues);
    } else if (kind == ColumnType.Kind.DOUBLE || kind == ColumnType.Kind.FLOAT) {
      figures.put("nans", nans);
    }
  }
}
