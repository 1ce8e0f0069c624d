package dev.skipprflink.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Puts users' text into messages. */
final class Wording {
  private static final int MAX_QUOTED_LENGTH = 80;
  private static final int MAX_LISTED = 30;

  private Wording() {}

  static String quoted(String text) {
    return "'" + clipped(text) + "'";
  }

  static String clipped(String text) {
    return text.length() <= MAX_QUOTED_LENGTH ? text : text.substring(0, MAX_QUOTED_LENGTH) + "...";
  }

  /**
   * Quotes only the first word of something misplaced or mistyped. A slip such as {@code
   * password:abc} or a wrong indent can join a secret to it.
   */
  static String firstWord(String text) {
    int end = 0;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || "_-+.".indexOf(text.charAt(end)) >= 0)) {
      end++;
    }
    return quoted(end == text.length() ? text : text.substring(0, end + 1) + "...");
  }

  /** Escapes what a terminal would obey or hide. */
  static String printable(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean hidden =
          Character.isISOControl(c)
              || Character.getType(c) == Character.FORMAT
              || (c != ' ' && Character.isSpaceChar(c));
      if (hidden) {
        shown.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  static String listed(Collection<String> names) {
    List<String> shown = new ArrayList<>();
    for (String name : names) {
      if (shown.size() == MAX_LISTED) {
        return String.join(", ", shown) + " and " + (names.size() - MAX_LISTED) + " more";
      }
      shown.add(clipped(name));
    }
    return String.join(", ", shown);
  }

  /** The nearest valid name, or else all of them. */
  static String suggestion(String given, Collection<String> valid) {
    Optional<String> nearest = Nearest.to(given, valid);
    if (nearest.isPresent()) {
      return "did you mean " + quoted(nearest.get()) + "?";
    }
    return valid.isEmpty() ? "none is expected here" : "expected one of: " + listed(valid);
  }
}
