package dev.skipprflink.job.schema;

import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the name of a type means. Some names leave room: {@code decimal} is any decimal.
 *
 * @param forNew the type of a new column; none for {@code null}, which says that it is not known
 * @param satisfiedBy the kinds of column that need no change, whatever {@code forNew} is
 */
public record TypeChoice(Optional<ColumnType> forNew, Set<Kind> satisfiedBy) {
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");
  private static final ColumnType ANY_DECIMAL = ColumnType.decimal(ColumnType.MAX_PRECISION, 9);

  /** For messages. */
  static final String NAMES =
      "boolean, int, long, float, double, decimal(p,s), string, binary, date, time, timestamp, timestamptz, record or array";

  /** Empty for a name that means nothing. */
  static Optional<TypeChoice> named(String written) {
    String name = written.toLowerCase(Locale.ROOT).replace(" ", "");
    try {
      return Optional.of(
          switch (name) {
            case "bigint" -> of(ColumnType.LONG);
            case "integer", "short", "smallint", "byte", "tinyint" -> of(ColumnType.INT);
            case "decimal", "numeric" -> of(ANY_DECIMAL, Kind.DECIMAL);
            case "timestamp_milli" -> of(ColumnType.TIMESTAMPTZ, Kind.TIMESTAMP);
            case "uuid", "json" -> of(ColumnType.STRING);
            case "fixed" -> of(ColumnType.BINARY);
            case "struct" -> of(ColumnType.RECORD);
            case "map" -> of(ColumnType.STRING, Kind.RECORD, Kind.ARRAY);
            case "null" -> new TypeChoice(Optional.empty(), Set.of(Kind.values()));
            default -> of(parse(name));
          });
    } catch (IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  private static ColumnType parse(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    return decimal.matches()
        ? ColumnType.decimal(
            Integer.parseInt(decimal.group(1)),
            decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2)))
        : ColumnType.parse(name);
  }

  private static TypeChoice of(ColumnType type, Kind... alsoSatisfiedBy) {
    return new TypeChoice(Optional.of(type), Set.of(alsoSatisfiedBy));
  }

  boolean is(ColumnType type) {
    return forNew.equals(Optional.of(type));
  }
}
