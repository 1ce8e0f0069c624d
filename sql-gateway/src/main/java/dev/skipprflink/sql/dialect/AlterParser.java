package dev.skipprflink.sql.dialect;

import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;

/** Reads ALTER TABLE, and ALTER SCHEMA, which is its older spelling. */
final class AlterParser {
  private final String sql;
  private final List<Token> tokens;
  private int at = 2;

  AlterParser(String sql, List<Token> tokens) {
    this.sql = sql;
    this.tokens = tokens;
  }

  Statement.Alter parse() {
    List<String> table = path("a table");
    if (table.size() > 2) {
      at = 2;
      throw expected("<pipeline> or <pipeline>.<namespace>");
    }
    Alteration action = action();
    if (at < tokens.size()) {
      throw expected("the end of the statement, which takes one action");
    }
    return new Statement.Alter(table.get(0), table.stream().skip(1).findFirst(), action);
  }

  private Alteration action() {
    if (accept("RENAME")) {
      if (Token.at(tokens, at).is("TO") && !Token.at(tokens, at + 1).is("TO")) {
        throw expected("COLUMN, since a table cannot be renamed");
      }
      return new Alteration.Rename(column(), pathAfter("TO"));
    } else if (accept("MERGE")) {
      return new Alteration.Merge(column(), pathAfter("INTO"));
    } else if (accept("DROP")) {
      return new Alteration.Drop(column());
    } else if (accept("ALTER")) {
      List<String> column = column();
      if (accept("SET")) {
        expect("DATA");
      }
      expect("TYPE");
      return new Alteration.Widen(column, type());
    }
    throw expected(
        "RENAME COLUMN, MERGE COLUMN, DROP COLUMN or ALTER COLUMN"
            + (Token.at(tokens, at).is("ADD")
                ? " (LOAD SCHEMA and metadata apply add columns)"
                : ""));
  }

  private List<String> column() {
    expect("COLUMN");
    return path("a column");
  }

  private List<String> pathAfter(String word) {
    expect(word);
    return path("a column");
  }

  private List<String> path(String what) {
    List<String> steps = new ArrayList<>();
    do {
      if (!Token.at(tokens, at).isName()) {
        throw expected("the name of " + what);
      }
      steps.add(tokens.get(at++).text());
    } while (accept("."));
    return steps;
  }

  /** The type of an array's elements stands for the array's. */
  private ColumnType type() {
    int arrays = 0;
    for (; accept("ARRAY"); arrays++) {
      expect("<");
    }
    ColumnType type = scalarType();
    for (; arrays > 0; arrays--) {
      expect(">");
    }
    return type;
  }

  private ColumnType scalarType() {
    ColumnType type =
        TypeAliases.type(Token.at(tokens, at).syntax())
            .orElseThrow(() -> expected("a type, such as BIGINT or DOUBLE"));
    at++;
    accept("PRECISION");
    if (!accept("(")) {
      return type;
    }
    int start = at;
    int precision = number();
    int scale = accept(",") ? number() : 0;
    expect(")");
    if (type.kind() != ColumnType.Kind.DECIMAL) {
      return type;
    } else if (precision < 1 || precision > ColumnType.MAX_PRECISION || scale > precision) {
      at = start;
      throw expected("1 to 38 digits, and no more than that after the point");
    }
    return ColumnType.decimal(precision, scale);
  }

  private int number() {
    Token token = Token.at(tokens, at);
    if (token.kind() != Token.Kind.NUMBER || !token.text().matches("\\d{1,9}")) {
      throw expected("a whole number");
    }
    at++;
    return Integer.parseInt(token.text());
  }

  private boolean accept(String syntax) {
    boolean found = Token.at(tokens, at).is(syntax);
    at += found ? 1 : 0;
    return found;
  }

  private void expect(String syntax) {
    if (!accept(syntax)) {
      throw expected(syntax);
    }
  }

  private SyntaxError expected(String what) {
    boolean ended = at >= tokens.size();
    int offset = ended ? tokens.get(tokens.size() - 1).end() : tokens.get(at).start();
    return new SyntaxError(
        Lexer.place(sql, offset),
        offset,
        "expected "
            + what
            + ", but "
            + (ended
                ? "the statement ends"
                : "found " + sql.substring(offset, tokens.get(at).end()))
            + (Token.at(tokens, at).is("-")
                ? ". A name with more than letters, digits and '_' takes double quotes"
                : ""));
  }
}
