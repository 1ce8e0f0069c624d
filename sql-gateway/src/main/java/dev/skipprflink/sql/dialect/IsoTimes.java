package dev.skipprflink.sql.dialect;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Rewrites an ISO 8601 literal as Flink writes a time in UTC, where it can only mean a time: in a
 * cast to a timestamp, or compared with a column that is one. Elsewhere it may be text. A DATE
 * literal that is compared with such a column becomes its midnight.
 */
final class IsoTimes {
  private static final Pattern ISO = Pattern.compile("'\\d{4}-\\d\\d-\\d\\dT[^']+'");
  private static final Pattern DATE = Pattern.compile("'\\d{4}-\\d\\d-\\d\\d'");
  private static final Set<String> COMPARING = Set.of("=", "<", ">", "!");

  private final List<Token> tokens;
  private final Predicate<String> isTimestamp;

  /** {@code isTimestamp} is given the last part of a column's name. */
  IsoTimes(List<Token> tokens, Predicate<String> isTimestamp) {
    this.tokens = tokens;
    this.isTimestamp = isTimestamp;
  }

  List<Token> asFlink() {
    return IntStream.range(0, tokens.size()).mapToObj(this::asFlink).toList();
  }

  private Token asFlink(int at) {
    Token token = token(at);
    if (isDateBesideTime(at)) {
      return new Token(token.kind(), "TIMESTAMP", token.start(), token.end());
    }
    if (isDateBesideTime(at - 1)) {
      return new Token(
          token.kind(), token.text().replaceFirst("'$", " 00:00:00'"), token.start(), token.end());
    }
    return isIso(at) && meansTime(at) ? inUtc(token) : token;
  }

  /** Flink refuses to compare a date with a timestamp. */
  private boolean isDateBesideTime(int at) {
    return token(at).is("DATE")
        && token(at + 1).kind() == Token.Kind.STRING
        && DATE.matcher(token(at + 1).text()).matches()
        && isComparedWithTime(at, at + 1);
  }

  private boolean isIso(int at) {
    return token(at).kind() == Token.Kind.STRING && ISO.matcher(token(at).text()).matches();
  }

  private boolean meansTime(int at) {
    if (token(at - 1).is("TIMESTAMP")) {
      return true;
    }
    if (token(at + 1).is("AS") && Words.CASTS.contains(token(at - 2).syntax())) {
      return token(at + 2).syntax().startsWith("TIMESTAMP");
    }
    return isComparedWithTime(at, at);
  }

  /** Of the literal that has the tokens from {@code at} to {@code last}. */
  private boolean isComparedWithTime(int at, int last) {
    int between = token(at - 1).is("AND") ? Extents.start(tokens, at - 1) - 1 : at - 1;
    if (token(between).is("BETWEEN")) {
      return isTimeColumn(between - (token(between - 1).is("NOT") ? 2 : 1));
    }
    int before = pastComparison(at, -1);
    int after = pastComparison(last, 1);
    return (before != at - 1 && isTimeColumn(before))
        || (after != last + 1 && isTimeColumn(Extents.end(tokens, after) - 1));
  }

  private int pastComparison(int from, int step) {
    int at = from + step;
    while (COMPARING.contains(token(at).syntax())) {
      at += step;
    }
    return at;
  }

  /** Not if the query gives that name to something of its own. */
  private boolean isTimeColumn(int at) {
    String name = token(at).text();
    return token(at).isName()
        && isTimestamp.test(name)
        && IntStream.range(0, tokens.size())
            .noneMatch(
                i ->
                    token(i).is("AS")
                        && token(i + 1).text().equalsIgnoreCase(name)
                        && !(token(i + 2).is(")") && TypeAliases.type(name).isPresent()));
  }

  private static Token inUtc(Token literal) {
    try {
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              literal.text().replace("'", ""), ZonedDateTime::from, LocalDateTime::from);
      TemporalAccessor utc =
          time instanceof ZonedDateTime zoned ? zoned.withZoneSameInstant(ZoneOffset.UTC) : time;
      return new Token(
          Token.Kind.STRING,
          "'" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(utc).replace('T', ' ') + "'",
          literal.start(),
          literal.end());
    } catch (DateTimeParseException e) {
      return literal; // Flink refuses it, and shows it as typed.
    }
  }

  private Token token(int index) {
    return Token.at(tokens, index);
  }
}
