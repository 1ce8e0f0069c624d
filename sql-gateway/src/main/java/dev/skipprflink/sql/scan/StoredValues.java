package dev.skipprflink.sql.scan;

import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.iceberg.util.UUIDUtil;

/**
 * Turns what Iceberg's reader gives into the values that SQL expects. It leaves a decimal the
 * precision of its file, which is less if the column was widened since, and Flink stores the two
 * differently. It gives a UUID as bytes, where the log has text.
 */
final class StoredValues {
  private StoredValues() {}

  /** For the internal values of one column, null included. */
  static UnaryOperator<Object> of(Column column) {
    if (!needsChange(column)) {
      return UnaryOperator.identity();
    }
    UnaryOperator<Object> widen =
        switch (column.kind()) {
          case RECORD -> record(column.children());
          case ARRAY ->
              column.form() == Adopted.Form.MAP
                  ? map(column.element().children())
                  : array(column.element());
          case STRING ->
              bytes -> StringData.fromString(UUIDUtil.convert((byte[]) bytes).toString());
          default -> decimal(column.type());
        };
    return value -> value == null ? null : widen.apply(value);
  }

  /** A partition's value comes as a Java string, and Flink would order two of those as UTF-16. */
  static Object asBytes(Object value) {
    return value instanceof BinaryStringData text && text.getJavaObject() != null
        ? StringData.fromBytes(text.toBytes())
        : value;
  }

  /** The type that the reader gives for the column. */
  static LogicalType type(Column column) {
    return (column.form() == Adopted.Form.UUID ? DataTypes.BYTES() : FlinkTypes.of(column))
        .getLogicalType();
  }

  private static boolean needsChange(Column column) {
    return column.kind() == ColumnType.Kind.DECIMAL
        || column.form() == Adopted.Form.UUID
        || column.children().stream().anyMatch(StoredValues::needsChange);
  }

  private static UnaryOperator<Object> map(List<Column> entry) {
    UnaryOperator<Object> changeKeys = array(entry.get(0));
    UnaryOperator<Object> changeValues = array(entry.get(1));
    return value -> {
      Object[] keys =
          ((GenericArrayData) changeKeys.apply(((MapData) value).keyArray())).toObjectArray();
      Object[] values =
          ((GenericArrayData) changeValues.apply(((MapData) value).valueArray())).toObjectArray();
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < keys.length; i++) {
        map.put(keys[i], values[i]);
      }
      return new GenericMapData(map);
    };
  }

  private static UnaryOperator<Object> decimal(ColumnType type) {
    return value ->
        ((DecimalData) value).precision() == type.precision()
            ? value
            : DecimalData.fromBigDecimal(
                ((DecimalData) value).toBigDecimal(), type.precision(), type.scale());
  }

  private static UnaryOperator<Object> record(List<Column> fields) {
    List<UnaryOperator<Object>> widen = fields.stream().map(StoredValues::of).toList();
    List<RowData.FieldGetter> getters =
        IntStream.range(0, fields.size())
            .mapToObj(i -> RowData.createFieldGetter(type(fields.get(i)), i))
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
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type(element));
    return value -> {
      Object[] elements = new Object[((ArrayData) value).size()];
      Arrays.setAll(elements, i -> widen.apply(getter.getElementOrNull((ArrayData) value, i)));
      return new GenericArrayData(elements);
    };
  }
}
