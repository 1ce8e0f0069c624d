package dev.skipprflink.config;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;

/** A user's {@code date_format}: a pattern of java.time, read strictly and in English. */
public final class DatePattern {
  private static final ZonedDateTime EXAMPLE =
      ZonedDateTime.of(2031, 11, 23, 15, 0, 0, 0, ZoneId.of("UTC"));

  private final DateTimeFormatter formatter;

  /**
   * Compiles the pattern.
   *
   * @throws IllegalArgumentException with a message for users, unless it reads whole dates
   */
  public DatePattern(String pattern) {
    formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            // Without an era, a strict yyyy is no year.
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("M") && (letters.contains("D") || letters.contains("Y"))) {
      throw new IllegalArgumentException("write the day as d and the year as y, in lower case");
    }
    String iso = toIso(example()).orElse("");
    if (!iso.startsWith("2031-11-23")) {
      throw new IllegalArgumentException("it needs a year (y), a month (M) and a day (d)");
    }
    if (letters.matches(".*[hHkKms].*") && !iso.contains("T15:00")) {
      throw new IllegalArgumentException("a time needs the hour as H, or as h with a for AM or PM");
    }
  }

  /** Some text that the pattern reads. */
  public String example() {
    return formatter.format(EXAMPLE);
  }

  /** The date or time in ISO 8601, if the whole text is one by this pattern. */
  public Optional<String> toIso(String text) {
    try {
      // Most text is no date, and this says so without the cost of an exception.
      ParsePosition position = new ParsePosition(0);
      if (formatter.parseUnresolved(text, position) == null
          || position.getIndex() < text.length()) {
        return Optional.empty();
      }
      TemporalAccessor parsed = formatter.parse(text);
      LocalDate date = parsed.query(TemporalQueries.localDate());
      LocalTime time = parsed.query(TemporalQueries.localTime());
      if (date == null || time == null) {
        return Optional.ofNullable(date).map(LocalDate::toString);
      }
      return Optional.of(
          parsed.isSupported(ChronoField.INSTANT_SECONDS)
              ? Instant.from(parsed).toString()
              : date.atTime(time).toString());
    } catch (DateTimeException | ArithmeticException noSuchDate) {
      return Optional.empty();
    }
  }
}
