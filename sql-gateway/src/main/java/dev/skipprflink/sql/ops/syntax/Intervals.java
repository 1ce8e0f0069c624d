package dev.skipprflink.sql.ops.syntax;

import dev.skipprflink.sql.dialect.Token;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code INTERVAL '1 day 2 hours'} and {@code INTERVAL '1' DAY}. */
final class Intervals {
  private static final Pattern AMOUNT = Pattern.compile("\\s*([+-]?\\d{1,8})\\s*([a-zA-Z]+)\\s*");
  private static final int MAX_YEARS = 10_000;
  private static final Map<String, Integer> MONTHS = Map.of("YEAR", 12, "QUARTER", 3, "MONTH", 1);
  private static final Map<String, ChronoUnit> FIXED =
      Map.of(
          "WEEK",
          ChronoUnit.WEEKS,
          "DAY",
          ChronoUnit.DAYS,
          "HOUR",
          ChronoUnit.HOURS,
          "MINUTE",
          ChronoUnit.MINUTES,
          "SECOND",
          ChronoUnit.SECONDS,
          "MILLISECOND",
          ChronoUnit.MILLIS);

  private Intervals() {}

  /** Reads what follows the word INTERVAL. */
  static Expr read(Tokens tokens) {
    int at = tokens.peek().start();
    String text =
        tokens.peek().kind() == Token.Kind.NUMBER ? tokens.take().text() : tokens.text("an amount");
    if (isUnit(singular(tokens.peek().syntax()))) {
      text += " " + tokens.take().text();
    }
    long months = 0;
    Duration fixed = Duration.ZERO;
    Matcher amount = AMOUNT.matcher(text);
    int read = 0;
    do {
      String unit = amount.region(read, text.length()).lookingAt() ? singular(amount.group(2)) : "";
      if (!isUnit(unit)) {
        throw new Fault(
            at,
            "An interval is a whole number of years, months, weeks, days, hours, minutes, seconds or milliseconds, as in INTERVAL '36 hours'.");
      }
      long count = Long.parseLong(amount.group(1));
      if (MONTHS.containsKey(unit)) {
        months += count * MONTHS.get(unit);
      } else {
        fixed = fixed.plus(FIXED.get(unit).getDuration().multipliedBy(count));
      }
      read = amount.end();
    } while (read < text.length());
    if (months != 0 && !fixed.isZero()) {
      throw new Fault(at, "Write months and years in one interval, and shorter units in another.");
    }
    if (Math.abs(months) / 12 + Math.abs(fixed.toDays()) / 366 > MAX_YEARS) {
      throw new Fault(at, "An interval is at most " + MAX_YEARS + " years long.");
    }
    return new Expr.Literal(months != 0 ? Period.ofMonths((int) months) : fixed, at);
  }

  private static boolean isUnit(String word) {
    return MONTHS.containsKey(word) || FIXED.containsKey(word);
  }

  private static String singular(String unit) {
    return unit.toUpperCase(Locale.ROOT).replaceFirst("S$", "");
  }
}
