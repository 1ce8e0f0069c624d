package dev.skipprflink.job.format.csv;

import java.util.regex.Pattern;

/** What a cell looks like in any notation. This finds the header; it gives no column its type. */
public enum Look {
  EMPTY,
  TEXT,
  NUMBER,
  DATE,
  TIME,
  BOOLEAN,
  /** An e-mail or web address, or a UUID. */
  ADDRESS;

  private static final Pattern TIMES = Pattern.compile("\\d\\d?:\\d\\d(:[\\d.]+)?");
  private static final Pattern ADDRESSES =
      Pattern.compile(
          "[\\w.+-]++@[\\w-]++\\.[\\w.-]++|https?://\\S++|\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  private static final Pattern NUMBERS =
      Pattern.compile("[-+]?[.,]?\\d[\\d.,' \u00a0\u202f\u2019]*+([eE][-+]?\\d++)?");
  private static final Pattern DATES =
      Pattern.compile(
          "(\\d{4}([-/.])\\d\\d?\\2\\d\\d?|\\d\\d?([-/.])\\d\\d?\\3(\\d\\d){1,2}"
              + "|\\d\\d?[- ]\\p{L}{3,9}[- ]\\d{2,4}|\\p{L}{3,9} \\d\\d?, \\d{4})"
              + "(,?[T ]\\d\\d?:\\d\\d.{0,30})?");

  public static Look of(String cell) {
    if (cell.isEmpty()) {
      return EMPTY;
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return BOOLEAN;
    }
    if ((cell.length() == 36 || cell.indexOf('@') > 0 || cell.startsWith("http"))
        && ADDRESSES.matcher(cell).matches()) {
      return ADDRESS;
    }
    boolean startsWithLetter = Character.isLetter(cell.charAt(0));
    if (cell.length() > 64 || (startsWithLetter && !cell.contains(", "))) {
      return TEXT;
    }
    int point = cell.indexOf('.');
    if (point < 0
        ? isDigits(cell)
        : isDigits(cell.substring(0, point)) && isDigits(cell.substring(point + 1))) {
      return NUMBER;
    }
    if (cell.length() >= 6 && DATES.matcher(cell).matches()) {
      return DATE;
    }
    if (TIMES.matcher(cell).matches()) {
      return TIME;
    }
    return NUMBERS.matcher(cell).matches() ? NUMBER : TEXT;
  }

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }

  public boolean isName() {
    return this == EMPTY || this == TEXT;
  }
}
