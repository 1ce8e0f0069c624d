package dev.skipprflink.sql.ops.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions that mean what they do in DataFusion, and how Flink computes each. */
final class Signatures {
  /** What an argument is converted to before the call. */
  enum Parameter {
    TEXT,
    INT,
    /** An int that fails the row if it is negative. */
    LENGTH,
    /** An int that fails the row if it is huge. */
    SIZE,
    DOUBLE,
    NUMBER,
    TIMESTAMP,
    ARRAY,
    ANY
  }

  /**
   * The body is Flink SQL over {@code $1}, {@code $2} and so on, or empty if {@link Functions} has
   * it.
   */
  record Signature(List<Parameter> parameters, boolean repeatsLast, String body) {
    boolean takes(int count) {
      return count == parameters.size() || (repeatsLast && count > parameters.size());
    }

    Parameter parameter(int index) {
      return parameters.get(Math.min(index, parameters.size() - 1));
    }
  }

  private static final Pattern LINE = Pattern.compile("([\\w ]+)\\(([\\w ]*)(\\.*)\\)(?: = (.*))?");

  private static final Map<String, List<Signature>> BY_NAME =
      read(
          """
      length len char_length character_length(text) = CHAR_LENGTH($1)
      strpos instr(text text) = POSITION($2 IN $1)
      contains(text text) = POSITION($2 IN $1) > 0
      starts_with(text text) = STARTSWITH($1, $2)
      ends_with(text text) = ENDSWITH($1, $2)
      btrim(text) = BTRIM($1)
      btrim(text text) = BTRIM($1, $2)
      ltrim(text) = LTRIM($1)
      ltrim(text text) = LTRIM($1, $2)
      rtrim(text) = RTRIM($1)
      rtrim(text text) = RTRIM($1, $2)
      substr(text int) = SUBSTRING($1 FROM GREATEST($2, 1))
      substr(text int length) = SUBSTRING($1 FROM GREATEST($2, 1) FOR GREATEST($3 + LEAST($2, 1) - 1, 0))
      left(text int) = SUBSTRING($1 FROM 1 FOR CASE WHEN $2 < 0 THEN GREATEST(CHAR_LENGTH($1) + $2, 0) ELSE $2 END)
      right(text int) = SUBSTRING($1 FROM 1 + CASE WHEN $2 < 0 THEN -$2 ELSE GREATEST(CHAR_LENGTH($1) - $2, 0) END)
      lpad rpad(text size)
      lpad rpad(text size text)
      translate(text text text) = TRANSLATE3($1, $2, $3)
      locate(text text) = LOCATE($1, $2)
      locate(text text int) = LOCATE($1, $2, $3)
      repeat(text size) = REPEAT($1, $2)
      replace(text text text) = CASE WHEN $2 = '' THEN $1 ELSE REPLACE($1, $2, $3) END
      split_index(text text int) = SPLIT_INDEX($1, $2, $3)
      string_to_array(text text) = SPLIT($1, $2)
      array_to_string(array text) = ARRAY_JOIN($1, $2)
      array_length cardinality(array) = CARDINALITY($1)
      log log10(double) = LOG10($1)
      log(double double) = LOG($1, $2)
      power pow(double double) = POWER($1, $2)
      signum(number) = SIGN($1)
      random() = RAND()
      upper lower octet_length ascii(text)
      chr(int)
      split_part(text text int)
      concat concat_ws(text...)
      regexp_like(text text)
      regexp_like(text text text)
      regexp_replace(text text text)
      regexp_replace(text text text text)
      abs round trunc truncate(number)
      round trunc truncate(number int)
      mod(number number)
      isnan(double)
      coalesce greatest least make_array(any...)
      nvl ifnull nullif(any any)
      if nvl2(any any any)
      array_has array_contains(array any)
      now current_timestamp localtimestamp current_date today()
      date_part datepart date_trunc datetrunc(text timestamp)
      year quarter month week hour minute second to_unixtime(timestamp)
      to_timestamp to_timestamp_seconds to_timestamp_millis to_timestamp_micros to_timestamp_nanos from_unixtime to_date(any)
      to_timestamp to_date(text text)
      date_format to_char(timestamp text)
      make_date(int int int)
      timestampadd(text int timestamp)
      timestampdiff(text timestamp timestamp)
      """);

  private Signatures() {}

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  /** Empty for a function that is left to Flink. */
  static Optional<Signature> of(String name, int arguments) {
    List<Signature> all = BY_NAME.getOrDefault(name, List.of());
    Optional<Signature> fitting =
        all.stream().filter(signature -> signature.takes(arguments)).findFirst();
    if (fitting.isEmpty() && !all.isEmpty()) {
      String counts =
          all.stream()
              .map(
                  signature ->
                      signature.parameters().size() + (signature.repeatsLast() ? " or more" : ""))
              .collect(Collectors.joining(" or "));
      throw new Misuse(
          name
              + " takes "
              + counts
              + (counts.equals("1") ? " argument" : " arguments")
              + ", not "
              + arguments
              + ".");
    }
    return fitting;
  }

  private static Map<String, List<Signature>> read(String table) {
    Map<String, List<Signature>> byName = new TreeMap<>();
    table
        .lines()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .forEach(
            line -> {
              List<Parameter> parameters =
                  words(line.group(2).toUpperCase(Locale.ROOT)).map(Parameter::valueOf).toList();
              Signature signature =
                  new Signature(
                      parameters,
                      !line.group(3).isEmpty(),
                      Objects.requireNonNullElse(line.group(4), ""));
              words(line.group(1))
                  .forEach(
                      name ->
                          byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(signature));
            });
    return byName;
  }

  private static Stream<String> words(String spaced) {
    return Stream.of(spaced.split(" ", -1)).filter(word -> !word.isEmpty());
  }
}
