package dev.skipprflink.sql.dialect;

import dev.skipprflink.job.schema.ColumnType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The one-word names of types in SQL, Arrow and DataFusion. */
public final class TypeAliases {
  private static final Map<String, ColumnType> TYPES = new LinkedHashMap<>();
  private static final Map<String, String> FLINK_NAMES = new HashMap<>();

  static {
    name(ColumnType.BOOLEAN, "boolean", "bool");
    name(ColumnType.LONG, "bigint", "long int64 int8");
    name(ColumnType.INT, "int integer smallint tinyint", "int32 int4 int16 int2");
    name(ColumnType.DOUBLE, "double", "float64 float8");
    name(ColumnType.FLOAT, "float", "real float32 float4");
    name(ColumnType.decimal(38, 10), "decimal numeric dec", "decimal128");
    name(ColumnType.STRING, "string varchar char character", "text utf8 largeutf8 utf8view");
    name(ColumnType.BINARY, "bytes binary varbinary", "bytea largebinary");
    name(ColumnType.DATE, "date", "date32 date64");
    name(ColumnType.TIME, "time", "time64");
    name(ColumnType.TIMESTAMP, "timestamp", "datetime");
    name(ColumnType.TIMESTAMPTZ, "timestamp_ltz", "timestamptz");
  }

  private TypeAliases() {}

  public static Set<String> names() {
    return TYPES.keySet();
  }

  public static Optional<ColumnType> type(String word) {
    return Optional.ofNullable(TYPES.get(word.toLowerCase(Locale.ROOT)));
  }

  /** Flink's name for a type that it does not know by this one. */
  static Optional<String> flinkName(String word) {
    return Optional.ofNullable(FLINK_NAMES.get(word.toLowerCase(Locale.ROOT)));
  }

  private static void name(ColumnType type, String inFlink, String elsewhere) {
    String[] known = inFlink.split(" ", -1);
    Stream.of(known).forEach(name -> TYPES.put(name, type));
    for (String name : elsewhere.split(" ", -1)) {
      TYPES.put(name, type);
      FLINK_NAMES.put(name, known[0].toUpperCase(Locale.ROOT));
    }
  }
}
