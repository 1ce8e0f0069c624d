package dev.skipprflink.sql.export;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.QueryResult;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The columns of a result in a file. What a file has no type for, such as an interval, is text. */
final class ExportSchema {
  private int lastId;

  private ExportSchema() {}

  static List<Types.NestedField> of(QueryResult result) {
    List<LogicalType> types =
        result.types().orElse(Collections.nCopies(result.header().size(), VarCharType.STRING_TYPE));
    return of(result.header(), types);
  }

  static List<Types.NestedField> of(List<String> header, List<LogicalType> types) {
    return new ExportSchema().fields(distinct(header), types);
  }

  /** A name that is repeated, in any case, gets a number. */
  static List<String> distinct(List<String> header) {
    Set<String> typed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    typed.addAll(header);
    Set<String> given = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (String base : header) {
      String name = base;
      for (int n = 2; given.contains(name) || (n > 2 && typed.contains(name)); n++) {
        name = base + "_" + n;
      }
      given.add(name);
      names.add(name);
    }
    return names;
  }

  private List<Types.NestedField> fields(List<String> names, List<LogicalType> types) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      fields.add(Types.NestedField.optional(++lastId, names.get(i), type(types.get(i))));
    }
    return fields;
  }

  private Type type(LogicalType type) {
    List<LogicalType> inner = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> Types.BooleanType.get();
      case TINYINT, SMALLINT, INTEGER -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL ->
          Types.DecimalType.of(
              ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
      case BINARY, VARBINARY -> Types.BinaryType.get();
      case DATE -> Types.DateType.get();
      case TIME_WITHOUT_TIME_ZONE -> Types.TimeType.get();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> Types.TimestampType.withoutZone();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Types.TimestampType.withZone();
      case ROW -> Types.StructType.of(fields(((RowType) type).getFieldNames(), inner));
      case ARRAY -> Types.ListType.ofOptional(++lastId, type(inner.get(0)));
      case MAP -> map(type(inner.get(0)), type(inner.get(1)));
      case MULTISET -> map(type(inner.get(0)), Types.IntegerType.get());
      default -> Types.StringType.get();
    };
  }

  private Type map(Type key, Type value) {
    lastId += 2;
    return Types.MapType.ofOptional(lastId - 1, lastId, key, value);
  }

  /** Of a time of day, or a timestamp. */
  static long micros(Object value) {
    if (value instanceof LocalTime time) {
      return time.toNanoOfDay() / 1000;
    }
    Instant time =
        value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  /** Each is a key and a value. */
  static List<List<Object>> entries(Map<?, ?> map) {
    if (map.containsKey(null)) {
      throw new SkipprException(
          "A map has NULL as a key, which Parquet and Arrow cannot hold. Replace it with COALESCE.");
    }
    return map.entrySet().stream()
        .map(entry -> Arrays.<Object>asList(entry.getKey(), entry.getValue()))
        .toList();
  }
}
