package dev.skipprflink.connector.postgres;

import dev.skipprflink.job.schema.Column;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Our types, as {@code format_type} spells them. */
final class SinkTypes {
  private static final Pattern NUMERIC = Pattern.compile("numeric\\(\\d+,(\\d+)\\)");

  private SinkTypes() {}

  static String of(Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> "boolean";
      case INT -> "integer";
      case LONG -> "bigint";
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case DECIMAL -> "numeric(" + column.type().precision() + "," + column.type().scale() + ")";
      case STRING -> "text";
      case BINARY -> "bytea";
      case DATE -> "date";
      case TIME -> "time without time zone";
      case TIMESTAMP -> "timestamp without time zone";
      case TIMESTAMPTZ -> "timestamp with time zone";
      case RECORD, ARRAY -> "jsonb";
    };
  }

  /**
   * Whether a column of that type either stores each of our values as it is, or refuses it. None
   * may be rounded.
   */
  static boolean takes(String type, Column column) {
    Matcher numeric = NUMERIC.matcher(type);
    boolean keepsDigits =
        type.equals("numeric")
            || (numeric.matches() && Integer.parseInt(numeric.group(1)) >= column.type().scale());
    return type.replace("(6)", "").equals(of(column))
        || switch (column.kind()) {
          case INT, LONG -> keepsDigits || Set.of("smallint", "integer", "bigint").contains(type);
          case DECIMAL -> keepsDigits;
          case FLOAT -> type.equals("double precision");
          case STRING -> type.startsWith("character varying");
          case RECORD, ARRAY -> type.equals("json");
          default -> false;
        };
  }
}
