package dev.skipprflink.sql.result;

import dev.skipprflink.config.SkipprException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.Variant;

/** Copies Flink's internal values into plain Java ones. */
public final class JavaValues {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private JavaValues() {}

  public static Function<RowData, List<Object>> row(RowType type) {
    RowData.FieldGetter[] getters = new RowData.FieldGetter[type.getFieldCount()];
    for (int i = 0; i < getters.length; i++) {
      getters[i] = RowData.createFieldGetter(type.getTypeAt(i).copy(true), i);
    }
    List<UnaryOperator<Object>> converters =
        type.getChildren().stream().map(JavaValues::of).toList();
    return row -> {
      Object[] values = new Object[getters.length];
      for (int i = 0; i < values.length; i++) {
        Object value = getters[i].getFieldOrNull(row);
        values[i] = value == null ? null : converters.get(i).apply(value);
      }
      return Arrays.asList(values);
    };
  }

  private static UnaryOperator<Object> of(LogicalType type) {
    List<LogicalType> children = type.getChildren();
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> Object::toString;
      case DECIMAL -> value -> ((DecimalData) value).toBigDecimal();
      case DATE -> value -> LocalDate.ofEpochDay((Integer) value);
      case TIME_WITHOUT_TIME_ZONE ->
          value -> LocalTime.MIDNIGHT.plusNanos((Integer) value * NANOS_PER_MILLI);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> value -> ((TimestampData) value).toLocalDateTime();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> value -> ((TimestampData) value).toInstant();
      case INTERVAL_YEAR_MONTH -> value -> Period.ofMonths((Integer) value).normalized();
      case INTERVAL_DAY_TIME -> value -> Duration.ofMillis((Long) value);
      case VARIANT -> value -> ((Variant) value).toJson();
      case ARRAY -> array(children.get(0))::apply;
      case MAP -> map(children.get(0), children.get(1));
      case MULTISET -> map(children.get(0), new IntType());
      case ROW -> record((RowType) type);
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, BINARY, VARBINARY, NULL ->
          value -> value;
      default ->
          throw new SkipprException(
              "A result cannot hold a value of type "
                  + type.asSummaryString()
                  + ". Cast it to STRING.");
    };
  }

  private static Function<Object, List<Object>> array(LogicalType element) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(element.copy(true));
    UnaryOperator<Object> converter = of(element);
    return value -> {
      ArrayData array = (ArrayData) value;
      List<Object> elements = new ArrayList<>(array.size());
      for (int i = 0; i < array.size(); i++) {
        Object each = getter.getElementOrNull(array, i);
        elements.add(each == null ? null : converter.apply(each));
      }
      return elements;
    };
  }

  private static UnaryOperator<Object> map(LogicalType keyType, LogicalType valueType) {
    Function<Object, List<Object>> keys = array(keyType);
    Function<Object, List<Object>> values = array(valueType);
    return map ->
        zip(keys.apply(((MapData) map).keyArray()), values.apply(((MapData) map).valueArray()));
  }

  private static UnaryOperator<Object> record(RowType type) {
    List<String> names = type.getFieldNames();
    Function<RowData, List<Object>> fields = row(type);
    return value -> zip(names, fields.apply((RowData) value));
  }

  private static Map<Object, Object> zip(List<?> keys, List<Object> values) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }
}
