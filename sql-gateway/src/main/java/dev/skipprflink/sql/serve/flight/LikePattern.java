package dev.skipprflink.sql.serve.flight;

import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A metadata call's filter: % is any run of characters, _ is one, and \ escapes the next. */
final class LikePattern implements Predicate<String> {
  static final char ESCAPE = '\\';

  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] pattern;

  LikePattern(String text) {
    int[] typed = text.codePoints().toArray();
    IntStream.Builder parts = IntStream.builder();
    for (int at = 0; at < typed.length; at++) {
      if (typed[at] == ESCAPE && at + 1 < typed.length) {
        parts.add(typed[++at]);
      } else {
        parts.add(
            switch (typed[at]) {
              case '%' -> ANY_RUN;
              case '_' -> ANY_ONE;
              default -> typed[at];
            });
      }
    }
    pattern = parts.build().toArray();
  }

  /** Only the last % is ever tried again, where a regular expression could take for ever. */
  @Override
  public boolean test(String name) {
    int[] text = name.codePoints().toArray();
    int part = 0;
    int lastRun = -1;
    int runEnd = 0;
    for (int at = 0; at < text.length; ) {
      if (part < pattern.length && pattern[part] == ANY_RUN) {
        lastRun = part++;
        runEnd = at;
      } else if (part < pattern.length && (pattern[part] == ANY_ONE || pattern[part] == text[at])) {
        part++;
        at++;
      } else if (lastRun >= 0) {
        part = lastRun + 1;
        at = ++runEnd;
      } else {
        return false;
      }
    }
    return IntStream.range(part, pattern.length).allMatch(rest -> pattern[rest] == ANY_RUN);
  }
}
