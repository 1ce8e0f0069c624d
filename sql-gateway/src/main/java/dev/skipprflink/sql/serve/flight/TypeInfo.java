package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.job.schema.ColumnType;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetXdbcTypeInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.Nullable;
import org.apache.arrow.flight.sql.impl.FlightSql.Searchable;

/** The types that a table's columns can have, with their XDBC codes. */
enum TypeInfo {
  BOOLEAN(Types.BIT, 1, null),
  BIGINT(Types.BIGINT, 19, null),
  BYTES(Types.VARBINARY, Integer.MAX_VALUE, "x'"),
  DECIMAL(Types.DECIMAL, ColumnType.MAX_PRECISION, null),
  INT(Types.INTEGER, 10, null),
  FLOAT(Types.REAL, 7, null),
  DOUBLE(Types.DOUBLE, 15, null),
  STRING(Types.VARCHAR, Integer.MAX_VALUE, "'"),
  DATE(Types.DATE, 10, "DATE '"),
  TIME(Types.TIME, 12, "TIME '"),
  TIMESTAMP(Types.TIMESTAMP, 26, "TIMESTAMP '"),
  TIMESTAMP_LTZ(Types.TIMESTAMP, 26, "TIMESTAMP '");

  private static final int RADIX = 10;

  private final int code;
  private final int size;
  private final String literalPrefix;

  TypeInfo(int code, int size, String literalPrefix) {
    this.code = code;
    this.size = size;
    this.literalPrefix = literalPrefix;
  }

  static List<List<Object>> rows(CommandGetXdbcTypeInfo request) {
    return Stream.of(values())
        .filter(type -> !request.hasDataType() || type.code == request.getDataType())
        .sorted(Comparator.comparingInt(type -> type.code))
        .map(TypeInfo::row)
        .toList();
  }

  private List<Object> row() {
    boolean isNumber = literalPrefix == null && this != BOOLEAN;
    return Arrays.asList(
        name(),
        code,
        size,
        literalPrefix,
        literalPrefix == null ? null : "'",
        this == DECIMAL ? List.of("precision", "scale") : null,
        Nullable.NULLABILITY_NULLABLE_VALUE,
        /* case_sensitive */ this == STRING,
        this == STRING ? Searchable.SEARCHABLE_FULL_VALUE : Searchable.SEARCHABLE_BASIC_VALUE,
        /* unsigned_attribute */ isNumber ? false : null,
        /* fixed_prec_scale */ false,
        /* auto_increment */ isNumber ? false : null,
        /* local_type_name */ null,
        /* minimum_scale */ this == DECIMAL ? 0 : null,
        /* maximum_scale */ this == DECIMAL ? size : null,
        /* sql_data_type */ code,
        /* datetime_subcode */ null,
        isNumber ? RADIX : null,
        /* interval_precision */ null);
  }
}
