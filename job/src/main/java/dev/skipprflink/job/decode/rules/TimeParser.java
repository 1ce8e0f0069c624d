package dev.skipprflink.job.decode.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.schema.ColumnType.Kind;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads the strict ISO 8601 forms that count as times. Most text is not one, so it says no without
 * an exception, and it keeps its result in a field so as to allocate nothing.
 */
public final class TimeParser {
  private static final int DATE_LENGTH = "2031-03-09".length();
  private static final int MINUTE_LENGTH = "2031-03-09T10:15".length();
  private static final int MAX_LENGTH = 64;
  private static final int MICROS_PER_SECOND = 1_000_000;
  private static final int MAX_OFFSET_MINUTES = 18 * 60;
  private static final int INVALID = -1_000_000;

  private long value;

  /** Days since 1970 after a date; microseconds after a timestamp, in UTC if it has an offset. */
  public long value() {
    return value;
  }

  public Kind parse(String text) {
    if (text.length() > MAX_LENGTH) {
      return Kind.STRING;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return parse(bytes, 0, bytes.length);
  }

  /** Returns {@code DATE}, {@code TIMESTAMP}, {@code TIMESTAMPTZ}, or else {@code STRING}. */
  public Kind parse(byte[] text, int start, int end) {
    int length = end - start;
    if (length < DATE_LENGTH || length > MAX_LENGTH || !parseDate(text, start)) {
      return Kind.STRING;
    }
    if (length == DATE_LENGTH) {
      return Kind.DATE;
    }
    byte separator = text[start + DATE_LENGTH];
    return length < MINUTE_LENGTH || (separator != 'T' && separator != ' ')
        ? Kind.STRING
        : parseTime(text, start + DATE_LENGTH + 1, end);
  }

  /** Whether this is a time such as 10:15 or 10:15:30.5, of whole microseconds after midnight. */
  public boolean parseTimeOfDay(byte[] text, int start, int end) {
    int length = end - start;
    if (length < "10:15".length() || length > MAX_LENGTH) {
      return false;
    }
    for (int at = start + "10:15:30.123456".length(); at < end; at++) {
      if (text[at] != '0') {
        return false;
      }
    }
    value = 0;
    return parseTime(text, start, end) == Kind.TIMESTAMP;
  }

  private boolean parseDate(byte[] text, int at) {
    if (text[at + 4] != '-' || text[at + 7] != '-') {
      return false;
    }
    int year = twoDigits(text, at) * 100 + twoDigits(text, at + 2);
    int month = twoDigits(text, at + 5);
    int day = twoDigits(text, at + 8);
    if (year < 1
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return false;
    }
    value = LocalDate.of(year, month, day).toEpochDay();
    return true;
  }

  private Kind parseTime(byte[] text, int start, int end) {
    if (text[start + 2] != ':') {
      return Kind.STRING;
    }
    int hour = twoDigits(text, start);
    int minute = twoDigits(text, start + 3);
    int second = 0;
    int micros = 0;
    int at = start + 5;
    if (at + 3 <= end && text[at] == ':') {
      second = twoDigits(text, at + 1);
      at += 3;
      if (at + 2 <= end && text[at] == '.' && isDigit(text[at + 1])) {
        at++;
        for (int unit = MICROS_PER_SECOND / 10; at < end && isDigit(text[at]); unit /= 10) {
          micros += (text[at++] - '0') * unit;
        }
      }
    }
    int offset = at == end ? 0 : offsetMinutes(text, at, end);
    if ((hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59
        || offset == INVALID) {
      return Kind.STRING;
    }
    long minutes = (value * 24 + hour) * 60 + minute - offset;
    value = (minutes * 60 + second) * MICROS_PER_SECOND + micros;
    return at == end ? Kind.TIMESTAMP : Kind.TIMESTAMPTZ;
  }

  private static int offsetMinutes(byte[] text, int at, int end) {
    int length = end - at;
    if (length == 1 && text[at] == 'Z') {
      return 0;
    }
    boolean hasMinutes = length == 5 || (length == 6 && text[at + 3] == ':');
    if ((text[at] != '+' && text[at] != '-') || (length != 3 && !hasMinutes)) {
      return INVALID;
    }
    int hours = twoDigits(text, at + 1);
    int minutes = hasMinutes ? twoDigits(text, end - 2) : 0;
    int total = hours * 60 + minutes;
    if ((hours | minutes) < 0 || minutes > 59 || total > MAX_OFFSET_MINUTES) {
      return INVALID;
    }
    return text[at] == '-' ? -total : total;
  }

  private static int twoDigits(byte[] text, int at) {
    return isDigit(text[at]) && isDigit(text[at + 1])
        ? (text[at] - '0') * 10 + (text[at + 1] - '0')
        : INVALID;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
