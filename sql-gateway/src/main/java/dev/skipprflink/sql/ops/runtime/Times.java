package dev.skipprflink.sql.ops.runtime;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/**
 * What generated code calls for times. Flink's own are lenient, know no ISO 8601, and lose
 * microseconds.
 */
public final class Times {
  /** What {@code date_part} reads and {@code date_trunc} cuts to. */
  public enum Unit {
    YEAR(ChronoUnit.YEARS),
    QUARTER(IsoFields.QUARTER_YEARS),
    MONTH(ChronoUnit.MONTHS),
    WEEK(ChronoUnit.WEEKS),
    DAY(ChronoUnit.DAYS),
    HOUR(ChronoUnit.HOURS),
    MINUTE(ChronoUnit.MINUTES),
    SECOND(ChronoUnit.SECONDS),
    MILLISECOND(ChronoUnit.MILLIS),
    MICROSECOND(ChronoUnit.MICROS),
    DOW(ChronoUnit.DAYS),
    ISODOW(ChronoUnit.DAYS),
    DOY(ChronoUnit.DAYS),
    EPOCH(ChronoUnit.SECONDS);

    @SuppressWarnings("ImmutableEnumChecker") // Each is a constant of java.time.
    private final TemporalUnit length;

    Unit(TemporalUnit length) {
      this.length = length;
    }
  }

  private static final Unit[] UNITS = Unit.values();
  private static final String CLOCK = "(\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[Tt ]"
              + CLOCK
              + " ?(?:[Zz]|UTC|([+-]\\d\\d(?::?\\d\\d)?))?)?");
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private Times() {}

  /** In UTC, a time with a zone and one without are the same value. */
  public static TimestampData same(TimestampData time) {
    return time;
  }

  public static TimestampData inRange(TimestampData time) {
    toDate(time);
    return time;
  }

  public static int inRange(int date) {
    return day(date);
  }

  public static TimestampData now() {
    return TimestampData.fromInstant(Instant.now().truncatedTo(ChronoUnit.MICROS));
  }

  public static TimestampData parse(StringData text) {
    Matcher parts = TIMESTAMP.matcher(text.toString().strip());
    try {
      if (parts.matches()) {
        LocalTime clock = parts.group(4) == null ? LocalTime.MIDNIGHT : clock(parts, 4);
        ZoneOffset offset = parts.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(8));
        return TimestampData.fromInstant(
            LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                .atTime(clock)
                .toInstant(offset));
      }
    } catch (DateTimeException e) {
      throw RowFailure.notA(text, "a date or time that exists");
    }
    throw RowFailure.notA(text, "a date or time such as 2031-03-09 or 2031-03-09T10:15:00Z");
  }

  /** The day as it is written, whatever offset follows. */
  public static int parseDate(StringData text) {
    parse(text);
    return (int)
        LocalDate.parse(text.toString().strip().substring(0, "2031-03-09".length())).toEpochDay();
  }

  public static int parseTime(StringData text) {
    Matcher parts = TIME.matcher(text.toString().strip());
    if (!parts.matches()
        || number(parts, 1) > 23
        || number(parts, 2) > 59
        || number(parts, 3) > 59) {
      throw RowFailure.notA(text, "a time of day such as 10:15:00");
    }
    return millisOfDay(clock(parts, 1).toNanoOfDay() / 1000);
  }

  public static int toDate(TimestampData time) {
    return day(Math.floorDiv(time.getMillisecond(), MILLIS_PER_DAY));
  }

  public static int toTime(TimestampData time) {
    return millisOfDay(time.toLocalDateTime().toLocalTime().toNanoOfDay() / 1000);
  }

  /** Flink's time of day, which has no finer unit. */
  public static int millisOfDay(long micros) {
    if (micros % 1000 != 0) {
      throw new RowFailure(
          "the time of day "
              + LocalTime.ofNanoOfDay(micros * 1000)
              + " has microseconds, which an expression cannot hold");
    }
    return (int) (micros / 1000);
  }

  public static StringData toText(TimestampData time, boolean zoned) {
    return StringData.fromString(
        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.toLocalDateTime()) + (zoned ? "Z" : ""));
  }

  public static StringData timeToText(int millisOfDay) {
    return StringData.fromString(
        DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(millisOfDay * 1_000_000L)));
  }

  public static TimestampData fromEpoch(long count, long unitsPerSecond) {
    long seconds = Math.floorDiv(count, unitsPerSecond);
    day(Math.floorDiv(seconds, MILLIS_PER_DAY / 1000));
    long micros = Math.floorMod(count, unitsPerSecond) * 1_000_000 / unitsPerSecond;
    return TimestampData.fromEpochMillis(
        seconds * 1000 + micros / 1000, (int) (micros % 1000) * 1000);
  }

  public static TimestampData fromFractionalEpoch(double count, long unitsPerSecond) {
    return fromEpoch(Numbers.doubleToLong(Math.rint(count * (1e6 / unitsPerSecond))), 1_000_000);
  }

  public static long micros(TimestampData time) {
    return Numbers.add(
        Numbers.multiply(time.getMillisecond(), 1000), time.getNanoOfMillisecond() / 1000);
  }

  public static long epochSeconds(TimestampData time) {
    return Math.floorDiv(time.getMillisecond(), 1000);
  }

  public static double epoch(TimestampData time) {
    return micros(time) / 1e6;
  }

  public static int makeDate(int year, int month, int day) {
    return day(LocalDate.of(year, month, day).toEpochDay());
  }

  public static int plusDays(int date, long days) {
    return day(Numbers.add(date, days));
  }

  public static long daysBetween(int later, int earlier) {
    return (long) later - earlier;
  }

  public static TimestampData plus(int unit, int count, TimestampData time) {
    return inRange(
        TimestampData.fromLocalDateTime(time.toLocalDateTime().plus(count, UNITS[unit].length)));
  }

  public static long between(int unit, TimestampData from, TimestampData to) {
    return from.toLocalDateTime().until(to.toLocalDateTime(), UNITS[unit].length);
  }

  public static long part(int unit, TimestampData time) {
    LocalDateTime at = time.toLocalDateTime();
    return switch (UNITS[unit]) {
      case YEAR -> at.getYear();
      case QUARTER -> at.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> at.getMonthValue();
      case WEEK -> at.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> at.getDayOfMonth();
      case HOUR -> at.getHour();
      case MINUTE -> at.getMinute();
      case SECOND -> at.getSecond();
      case MILLISECOND -> at.getSecond() * 1000L + at.get(ChronoField.MILLI_OF_SECOND);
      case MICROSECOND -> at.getSecond() * 1_000_000L + at.get(ChronoField.MICRO_OF_SECOND);
      case DOW -> at.getDayOfWeek().getValue() % 7;
      case ISODOW -> at.getDayOfWeek().getValue();
      case DOY -> at.getDayOfYear();
      case EPOCH -> epochSeconds(time);
    };
  }

  public static TimestampData truncate(int unit, TimestampData time) {
    LocalDateTime at = time.toLocalDateTime();
    LocalDateTime midnight = at.truncatedTo(ChronoUnit.DAYS);
    return TimestampData.fromLocalDateTime(
        switch (UNITS[unit]) {
          case YEAR -> midnight.withDayOfYear(1);
          case QUARTER -> midnight.with(IsoFields.DAY_OF_QUARTER, 1);
          case MONTH -> midnight.withDayOfMonth(1);
          case WEEK -> midnight.with(DayOfWeek.MONDAY);
          default -> at.truncatedTo(UNITS[unit].length);
        });
  }

  private static int day(long epochDay) {
    if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
      throw new RowFailure("the time is not within the years 0 to 9999");
    }
    return (int) epochDay;
  }

  private static LocalTime clock(Matcher parts, int hourGroup) {
    String fraction = Objects.requireNonNullElse(parts.group(hourGroup + 3), "") + "000000";
    return LocalTime.of(
        number(parts, hourGroup),
        number(parts, hourGroup + 1),
        number(parts, hourGroup + 2),
        Integer.parseInt(fraction, 0, 6, 10) * 1000);
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
