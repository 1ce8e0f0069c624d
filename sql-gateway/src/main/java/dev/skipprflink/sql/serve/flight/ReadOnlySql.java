package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.sql.dialect.Lexer;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.dialect.Token;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.arrow.flight.CallStatus;

/** Lets through the statements that only read tables. Any that the dialect gains is refused. */
final class ReadOnlySql {
  static final int MAX_LENGTH = 1 << 20;

  private static final Set<String> STARTS =
      Set.of("SELECT", "WITH", "VALUES", "(", "EXPLAIN", "DESCRIBE", "DESC", "SHOW TABLES");

  private ReadOnlySql() {}

  /** A {@code Select}, {@code Explain}, {@code Describe} or {@code ShowTables}. */
  static Statement parse(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw Statuses.of(
          CallStatus.INVALID_ARGUMENT,
          String.format(
              Locale.ROOT,
              "A statement may have %,d characters, and this one has %,d.",
              MAX_LENGTH,
              sql.length()));
    }
    List<Token> tokens = Lexer.tokens(sql);
    if (tokens.stream().allMatch(token -> token.is(";"))) {
      throw Statuses.of(CallStatus.INVALID_ARGUMENT, "The statement is empty. Try: SHOW TABLES");
    }
    Token first = tokens.get(0);
    String start = first.is("SHOW") ? "SHOW " + Token.at(tokens, 1).syntax() : first.syntax();
    if (!STARTS.contains(start)) {
      throw Statuses.readOnly(
          "a statement that starts with " + (start.isEmpty() ? first.text() : start.strip()));
    }
    for (int at = 0; at < tokens.size(); at++) {
      check(tokens.get(at), Token.at(tokens, at + 1));
    }
    return Statement.parse(sql);
  }

  /** Flink would load a class that a query names, and for RAW also deserialize its bytes. */
  private static void check(Token token, Token next) {
    if (token.is("?")) {
      throw noParameters();
    }
    String name = token.isName() ? token.text().toUpperCase(Locale.ROOT) : "";
    if ((next.is("(") && (name.equals("RAW") || name.equals("OBJECT_OF")))
        || (token.is("STRUCTURED") && next.is("<"))) {
      throw Statuses.of(
          CallStatus.UNAUTHORIZED,
          name
              + " names a Java class, which a query over Flight SQL may not do. If it is a column,"
              + " put it in double quotes.");
    }
  }

  static RuntimeException noParameters() {
    return Statuses.of(
        CallStatus.UNIMPLEMENTED,
        "Parameters are not supported yet. Write the values into the statement.");
  }
}
