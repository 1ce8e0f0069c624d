package dev.skipprflink.config;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads numbers and booleans from text, the same way for every format and for variables. */
final class Scalars {
  private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9][0-9_]*+");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");

  private Scalars() {}

  static Optional<Boolean> bool(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> Optional.of(true);
      case "false", "no", "off", "0" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  static Optional<Long> whole(String text, long min, long max) {
    String digits = text.strip();
    if (!WHOLE.matcher(digits).matches()) {
      return Optional.empty();
    }
    try {
      long number = Long.parseLong(digits.replace("_", ""));
      return number < min || number > max ? Optional.empty() : Optional.of(number);
    } catch (NumberFormatException tooWide) {
      return Optional.empty();
    }
  }

  static Optional<Double> decimal(String text, double min, double max) {
    if (!DECIMAL.matcher(text.strip()).matches()) {
      return Optional.empty();
    }
    double number = Double.parseDouble(text.strip());
    return number < min || number > max ? Optional.empty() : Optional.of(number);
  }

  /** The bounds as the end of a phrase such as "a number". */
  static String range(long min, long max) {
    if (max != Long.MAX_VALUE) {
      return min == Long.MIN_VALUE ? " of at most " + max : " from " + min + " to " + max;
    }
    return min == Long.MIN_VALUE ? "" : " of at least " + min;
  }
}
