package dev.skipprflink.connector.mysql;

import dev.skipprflink.job.format.JsonOut;
import java.time.Month;
import java.time.Year;
import java.util.Base64;

/** Writes the values whose form in the lake is a choice, so that the copy and the stream agree. */
final class JsonValues {
  private static final int DATE_LENGTH = "2031-03-09".length();

  private JsonValues() {}

  static void none(JsonOut out) {
    out.ascii("null");
  }

  static void bytes(byte[] value, JsonOut out) {
    out.put('"').raw(Base64.getEncoder().encode(value)).put('"');
  }

  /**
   * From the server's text, which for a TIMESTAMP is in UTC. A day that no calendar has is null.
   */
  static void day(byte[] text, MysqlType.Kind kind, JsonOut out) {
    if (text.length < DATE_LENGTH
        || !isInCalendar(
            twoDigits(text, 0) * 100 + twoDigits(text, 2),
            twoDigits(text, 5),
            twoDigits(text, 8))) {
      none(out);
    } else {
      out.put('"').raw(text).ascii(kind == MysqlType.Kind.TIMESTAMP ? "Z\"" : "\"");
    }
  }

  private static boolean isInCalendar(int year, int month, int day) {
    return year > 0
        && month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(year));
  }

  private static int twoDigits(byte[] text, int at) {
    return (text[at] - '0') * 10 + text[at + 1] - '0';
  }
}
