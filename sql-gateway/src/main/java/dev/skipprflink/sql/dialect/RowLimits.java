package dev.skipprflink.sql.dialect;

import dev.skipprflink.config.SkipprException;
import java.util.List;
import java.util.Set;

/** Flink holds a LIMIT, an OFFSET and their sum in 32 bits, and lets more wrap round. */
final class RowLimits {
  private static final Set<String> BEFORE_A_COUNT = Set.of("LIMIT", "OFFSET", "FIRST", "NEXT");
  private static final long MOST = Integer.MAX_VALUE;

  /** From one count to the other in {@code OFFSET 5 ROWS FETCH FIRST 3}. */
  private static final int CLAUSE_TOKENS = 4;

  private RowLimits() {}

  static void check(String sql, List<Token> tokens) {
    long sum = 0;
    int last = 0;
    for (int at = 1; at < tokens.size(); at++) {
      Token count = tokens.get(at);
      if (count.kind() != Token.Kind.NUMBER
          || !BEFORE_A_COUNT.contains(tokens.get(at - 1).syntax())) {
        continue;
      }
      boolean sameClause =
          at - last <= CLAUSE_TOKENS
              && tokens.subList(last, at).stream().noneMatch(token -> token.is(")"));
      boolean whole = count.text().matches("\\d{1,18}");
      sum = (sameClause ? sum : 0) + (whole ? Long.parseLong(count.text()) : 0);
      last = at;
      if (!whole || sum > MOST) {
        throw new SkipprException(
            "At "
                + Lexer.place(sql, count.start())
                + ": LIMIT and OFFSET take whole numbers that add up to at most 2147483647. For all rows, leave LIMIT out.");
      }
    }
  }
}
