package dev.skipprflink.sql.ops.runtime;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/**
 * Reads and writes times by a pattern: DataFusion's {@code %Y-%m-%d}, or Flink's {@code
 * yyyy-MM-dd}.
 */
public final class TimePatterns {
  private static final int MAX_CACHED = 256;
  private static final Map<String, DateTimeFormatter> CACHE = new ConcurrentHashMap<>();
  private static final Pattern PIECE = Pattern.compile("%[-.:]?\\d?.?|[^%]+");
  private static final Map<String, String> SPECIFIERS =
      specifiers(
          "%Y uuuu,%y uu,%m MM,%-m M,%d dd,%-d d,%j DDD,%b MMM,%B MMMM,%a EEE,%A EEEE,%H HH,%-H H,%I hh,%-I h,%p a,%M mm,%S ss,"
              + "%3f SSS,%6f SSSSSS,%.3f .SSS,%.6f .SSSSSS,%F uuuu-MM-dd,%T HH:mm:ss,%R HH:mm,%z xx,%:z xxx,%% %");

  private TimePatterns() {}

  public static StringData format(TimestampData time, StringData pattern) {
    return StringData.fromString(
        formatter(pattern.toString()).format(time.toInstant().atZone(ZoneOffset.UTC)));
  }

  public static TimestampData parse(StringData text, StringData pattern) {
    try {
      TemporalAccessor parsed = formatter(pattern.toString()).parse(text.toString().strip());
      LocalTime clock = parsed.query(TemporalQueries.localTime());
      if (clock == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
        throw new RowFailure(
            "the pattern " + pattern + " does not say which hour of the day it is");
      }
      ZoneId zone =
          Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
      return TimestampData.fromInstant(
          LocalDate.from(parsed)
              .atTime(clock == null ? LocalTime.MIDNIGHT : clock)
              .atZone(zone)
              .toInstant()
              .truncatedTo(ChronoUnit.MICROS));
    } catch (DateTimeException e) {
      throw RowFailure.notA(text, "a date or time in the form " + pattern);
    }
  }

  /** Fails for a pattern that has no meaning. */
  public static DateTimeFormatter formatter(String pattern) {
    if (CACHE.size() > MAX_CACHED) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(pattern, TimePatterns::build);
  }

  private static DateTimeFormatter build(String pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    if (pattern.contains("%")) {
      PIECE.matcher(pattern).results().forEach(piece -> append(builder, piece.group()));
    } else {
      try {
        // A strict reading of yyyy needs an era.
        builder.appendPattern(pattern).parseDefaulting(ChronoField.ERA, 1);
      } catch (IllegalArgumentException e) {
        throw RowFailure.notA(pattern, "a pattern such as %Y-%m-%d or yyyy-MM-dd");
      }
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  private static void append(DateTimeFormatterBuilder builder, String piece) {
    if (!piece.startsWith("%")) {
      builder.appendLiteral(piece);
    } else if (piece.equals("%.f")) {
      builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
    } else if (piece.equals("%y")) {
      builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1970);
    } else if (SPECIFIERS.containsKey(piece)) {
      builder.appendPattern(SPECIFIERS.get(piece));
    } else {
      throw RowFailure.notA(piece, "one of %.f %y " + String.join(" ", SPECIFIERS.keySet()));
    }
  }

  private static Map<String, String> specifiers(String pairs) {
    Map<String, String> patterns = new LinkedHashMap<>();
    for (String pair : pairs.split(",", -1)) {
      patterns.put(pair.substring(0, pair.indexOf(' ')), pair.substring(pair.indexOf(' ') + 1));
    }
    return patterns;
  }
}
