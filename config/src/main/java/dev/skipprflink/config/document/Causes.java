package dev.skipprflink.config.document;

import java.util.List;

/** Turns a parser's message, which can quote the file, into one of ours, which cannot. */
final class Causes {
  static final String BACKSLASH =
      "a backslash in double quotes starts an escape; double it, or use forward slashes";
  static final String CURLY_QUOTES = "a value is in curly quotes; use straight ones";
  static final String NO_BREAK_SPACE =
      "the line has a non-breaking space, as text copied from a web page may; use plain spaces";

  private Causes() {}

  /** A cause, and the words by which the parser's message shows it. */
  record Known(String fragment, String cause) {}

  static String of(String message, String sourceLine, List<Known> known) {
    if (sourceLine.indexOf('\u00a0') >= 0) {
      return NO_BREAK_SPACE;
    }
    if (sourceLine.indexOf('“') >= 0) {
      return CURLY_QUOTES;
    }
    if (sourceLine.startsWith("```")) {
      return "remove the ``` lines that were copied with the text";
    }
    for (Known candidate : known) {
      if (message.contains(candidate.fragment())) {
        return candidate.cause();
      }
    }
    return "check the quotes, brackets and separators here and on the line before";
  }

  static boolean startsWithCurlyQuote(String value) {
    return !value.isEmpty() && "“”‘’„".indexOf(value.charAt(0)) >= 0;
  }

  static String line(String text, int number) {
    return text.lines().skip(Math.max(0, number - 1)).findFirst().orElse("");
  }
}
