package dev.skipprflink.job.log.store;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** File names that sort as their numbers do. */
public final class NumberedNames {
  private static final Pattern NAME = Pattern.compile("(?:.*/)?(\\d{20})\\.json");

  private NumberedNames() {}

  public static String of(long number) {
    return String.format(Locale.ROOT, "%020d.json", number);
  }

  /** The numbers in these names, rising. Names of any other form are someone else's files. */
  public static List<Long> numbers(List<String> names) {
    return names.stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(name -> Long.valueOf(name.group(1)))
        .sorted()
        .toList();
  }

  /** The highest of {@link #numbers}, or zero. */
  public static long highest(List<String> names) {
    List<Long> numbers = numbers(names);
    return numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
  }
}
