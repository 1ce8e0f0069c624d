package dev.skipprflink.sql.dialect;

import dev.skipprflink.config.SkipprException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells the kinds of statement apart by their first words. */
final class StatementParser {
  private static final String WHAT_RUNS =
      "SELECT, WITH, VALUES, EXPLAIN, SHOW AGGREGATES and RESET PIPELINE";
  static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "(");

  private static final List<String> NOT_BUILT =
      List.of(
          "STREAM",
          "DESCRIBE",
          "SHOW TABLES",
          "SHOW PIPELINE",
          "SHOW STATS",
          "SHOW CATALOG",
          "SHOW SEMANTIC",
          "SHOW DOCS",
          "ENABLE PIPELINE",
          "DISABLE PIPELINE",
          "DROP PIPELINE",
          "DROP SCHEMA",
          "DROP TABLE",
          "DROP DATABASE",
          "SCHEMA DUMP",
          "LOAD SCHEMA",
          "ALTER TABLE",
          "ALTER SCHEMA");

  private final String sql;
  private final List<Token> tokens;

  StatementParser(String sql) {
    this.sql = sql;
    this.tokens = withoutSemicolons(Lexer.tokens(sql));
  }

  Statement parse() {
    if (tokens.isEmpty()) {
      throw new SkipprException("The statement is empty. Try: SELECT * FROM <pipeline> LIMIT 10");
    }
    if (startsWith("RESET PIPELINE")) {
      return reset();
    }
    if (startsWith("SHOW AGGREGATES")) {
      return showAggregates();
    }
    if (startsWith("EXPLAIN")) {
      int first = startsWith("EXPLAIN PLAN FOR") ? 3 : 1;
      if (!startsQuery(first)) {
        throw new SkipprException("EXPLAIN must be followed by a query: SELECT, WITH or VALUES.");
      }
      return new Statement.Explain(query(first));
    }
    if (startsQuery(0)) {
      return new Statement.Select(query(0));
    }
    for (String statement : NOT_BUILT) {
      if (startsWith(statement)) {
        throw new SkipprException(
            statement + " is not supported yet. These run: " + WHAT_RUNS + ".");
      }
    }
    Token first = tokens.get(0);
    throw new SkipprException(
        "Cannot run a statement that starts with "
            + sql.substring(first.start(), first.end())
            + ". Only these run: "
            + WHAT_RUNS
            + ".");
  }

  private Statement reset() {
    if (tokens.size() != 3 || !tokens.get(2).isName()) {
      throw new SkipprException(
          "RESET PIPELINE takes one name. Put it in double quotes if it has more than letters, digits and"
              + " '_': RESET PIPELINE \"north-hub\"");
    }
    return new Statement.ResetPipeline(tokens.get(2).text());
  }

  private Statement showAggregates() {
    if (tokens.size() != 4 || !tokens.get(2).is("FOR") || !tokens.get(3).isName()) {
      throw new SkipprException(
          "Write SHOW AGGREGATES FOR <pipeline>. Put the name in double quotes if it has more than letters, digits and '_'.");
    }
    return new Statement.ShowAggregates(tokens.get(3).text());
  }

  private boolean startsQuery(int index) {
    return QUERY_STARTS.contains(Token.at(tokens, index).syntax());
  }

  private Query query(int first) {
    return new Query(sql, tokens.subList(first, tokens.size()));
  }

  private boolean startsWith(String phrase) {
    String[] words = phrase.split(" ", -1);
    return IntStream.range(0, words.length).allMatch(i -> Token.at(tokens, i).is(words[i]));
  }

  private List<Token> withoutSemicolons(List<Token> all) {
    int end = all.size();
    while (Token.at(all, end - 1).is(";")) {
      end--;
    }
    for (Token token : all.subList(0, end)) {
      if (token.is(";")) {
        throw new SkipprException(
            "Run one statement at a time: another follows the ';' at "
                + Lexer.place(sql, token.start())
                + ".");
      }
    }
    return all.subList(0, end);
  }
}
