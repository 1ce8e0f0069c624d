package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.sql.ops.runtime.TimePatterns;
import dev.skipprflink.sql.ops.runtime.Times;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of {@link Signatures} that take or give times. */
final class TimeFunctions {
  private static final Map<String, Long> UNITS_PER_SECOND =
      Map.of(
          "to_timestamp_millis",
          1_000L,
          "to_timestamp_micros",
          1_000_000L,
          "to_timestamp_nanos",
          1_000_000_000L);

  private TimeFunctions() {}

  /** The arguments are converted as the signature says; {@code given} has them as they came. */
  static RexNode apply(String name, List<RexNode> arguments, List<RexNode> given) {
    RexNode[] all = arguments.toArray(RexNode[]::new);
    return switch (name) {
      case "now", "current_timestamp" -> Rex.invoke(Rex.TIMESTAMPTZ, Times.class, "now");
      case "localtimestamp" -> Rex.invoke(Rex.TIMESTAMP, Times.class, "now");
      case "current_date", "today" -> Casts.cast(apply("now", arguments, given), Rex.DATE);
      case "date_part", "datepart" -> part(unit(all[0], Times.Unit.EPOCH), all[1]);
      case "year", "quarter", "month", "week", "hour", "minute", "second" ->
          part(unit(Rex.literal(name), Times.Unit.SECOND), all[0]);
      case "date_trunc", "datetrunc" ->
          Rex.invoke(
              zonedAs(given.get(1)),
              Times.class,
              "truncate",
              code(unit(all[0], Times.Unit.MICROSECOND)),
              all[1]);
      case "to_unixtime" -> Rex.invoke(Rex.LONG, Times.class, "epochSeconds", all);
      case "make_date" -> Rex.invoke(Rex.DATE, Times.class, "makeDate", all);
      case "date_format", "to_char" ->
          Rex.invoke(Rex.TEXT, TimePatterns.class, "format", all[0], pattern(all[1]));
      case "timestampadd" ->
          Rex.invoke(
              zonedAs(given.get(2)),
              Times.class,
              "plus",
              code(unit(all[0], Times.Unit.MICROSECOND)),
              all[1],
              all[2]);
      case "timestampdiff" ->
          Rex.invoke(
              Rex.LONG,
              Times.class,
              "between",
              code(unit(all[0], Times.Unit.MICROSECOND)),
              all[1],
              all[2]);
      case "to_date" -> Casts.cast(all.length == 1 ? all[0] : timestamp(name, all), Rex.DATE);
      default -> timestamp(name, all);
    };
  }

  private static RexNode timestamp(String function, RexNode... arguments) {
    RexNode value = arguments[0];
    if (arguments.length == 2) {
      return Rex.invoke(Rex.TIMESTAMP, TimePatterns.class, "parse", value, pattern(arguments[1]));
    }
    if (Types.isNumber(value.getType())) {
      boolean whole = SqlTypeUtil.isIntType(value.getType());
      return Rex.invoke(
          Rex.TIMESTAMP,
          Times.class,
          whole ? "fromEpoch" : "fromFractionalEpoch",
          Casts.cast(value, whole ? Rex.LONG : Rex.DOUBLE),
          Rex.whole(UNITS_PER_SECOND.getOrDefault(function, 1L)));
    }
    Times.Unit finest =
        switch (function) {
          case "to_timestamp_seconds" -> Times.Unit.SECOND;
          case "to_timestamp_millis" -> Times.Unit.MILLISECOND;
          default -> Times.Unit.MICROSECOND;
        };
    return Rex.invoke(
        Rex.TIMESTAMP, Times.class, "truncate", code(finest), Casts.cast(value, Rex.TIMESTAMP));
  }

  private static RexNode part(Times.Unit unit, RexNode time) {
    return unit == Times.Unit.EPOCH
        ? Rex.invoke(Rex.DOUBLE, Times.class, "epoch", time)
        : Rex.invoke(Rex.LONG, Times.class, "part", code(unit), time);
  }

  @SuppressWarnings("EnumOrdinal") // Generated code takes no enum, and is never stored.
  private static RexNode code(Times.Unit unit) {
    return Rex.integer(unit.ordinal());
  }

  private static RelDataType zonedAs(RexNode time) {
    return Types.same(time.getType(), Rex.TIMESTAMPTZ) ? Rex.TIMESTAMPTZ : Rex.TIMESTAMP;
  }

  private static RexNode pattern(RexNode pattern) {
    Rex.constant(pattern, String.class).ifPresent(TimePatterns::formatter);
    return pattern;
  }

  private static Times.Unit unit(RexNode name, Times.Unit last) {
    String given =
        Rex.constant(name, String.class).orElse("").toUpperCase(Locale.ROOT).replaceFirst("S$", "");
    Set<Times.Unit> units = EnumSet.range(Times.Unit.YEAR, last);
    return units.stream()
        .filter(unit -> unit.name().equals(given))
        .findFirst()
        .orElseThrow(
            () ->
                new Misuse(
                    "The unit must be one of "
                        + units.stream()
                            .map(unit -> "'" + unit.name().toLowerCase(Locale.ROOT) + "'")
                            .collect(Collectors.joining(", "))
                        + "."));
  }
}
