package dev.skipprflink.sql.ops.syntax;

import dev.skipprflink.sql.dialect.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads what stands between operators: a literal, a name, a call, a CASE or parentheses. */
final class Operands {
  /** The only words that need quotes to be names. */
  private static final Set<String> RESERVED =
      Set.of("AND", "OR", "WHEN", "THEN", "ELSE", "FROM", "AS", "IS", "IN", "NOT", "DISTINCT");

  private static final Set<String> CLOCKS =
      Set.of("CURRENT_DATE", "CURRENT_TIMESTAMP", "LOCALTIMESTAMP");
  private static final Map<String, String> TRIMS =
      Map.of("BOTH", "btrim", "LEADING", "ltrim", "TRAILING", "rtrim");
  private static final int MAX_EXPONENT_DIGITS = 3;

  private final Tokens tokens;
  private final Parser parser;

  Operands(Tokens tokens, Parser parser) {
    this.tokens = tokens;
    this.parser = parser;
  }

  Expr read() {
    Token token = tokens.peek();
    if (token.kind() == Token.Kind.STRING) {
      return new Expr.Literal(tokens.text(""), token.start());
    }
    if (token.kind() == Token.Kind.NUMBER) {
      return number(tokens.take());
    }
    if (tokens.accept("(")) {
      Expr inner = parser.expression();
      tokens.expect(")");
      return inner;
    }
    if (!token.isName() || RESERVED.contains(token.syntax())) {
      throw tokens.unexpected("a value");
    }
    tokens.take();
    return token.kind() == Token.Kind.WORD
        ? word(token)
        : new Expr.Reference(List.of(token.text()), true, token.start());
  }

  private static Expr number(Token token) {
    if (token.text().matches(".*[eE][+-]?\\d{" + (MAX_EXPONENT_DIGITS + 1) + ",}")
        || Double.isInfinite(Double.parseDouble(token.text()))) {
      throw new Fault(token.start(), "This number is out of range.");
    }
    BigDecimal number = new BigDecimal(token.text());
    // A scale tells later passes that it was not written as a whole number.
    return new Expr.Literal(
        token.text().matches("\\d+") ? number : number.setScale(Math.max(1, number.scale())),
        token.start());
  }

  private Expr word(Token token) {
    int at = token.start();
    String word = token.syntax();
    Token.Kind next = tokens.peek().kind();
    if (word.equals("SELECT") || (word.equals("EXISTS") && tokens.peek().is("("))) {
      throw new Fault(at, "An op sees one row at a time, so it takes no query or subquery.");
    }
    if (word.equals("CASE")) {
      return cases(at);
    }
    if (word.equals("NULL")) {
      return new Expr.Literal(null, at);
    }
    if (word.equals("TRUE") || word.equals("FALSE")) {
      return new Expr.Literal(word.equals("TRUE"), at);
    }
    if (word.equals("INTERVAL") && (next == Token.Kind.STRING || next == Token.Kind.NUMBER)) {
      return Intervals.read(tokens);
    }
    if (next == Token.Kind.STRING && TypeNames.isType(token)) {
      return new Expr.Cast(read(), TypeNames.parse(word), false, at);
    }
    if (word.equals("ARRAY") && tokens.accept("[")) {
      return new Expr.Call("make_array", parser.list("]"), at);
    }
    if (tokens.accept("(")) {
      Expr call = call(word.toLowerCase(Locale.ROOT), at);
      if (tokens.peek().is("OVER")) {
        throw new Fault(
            tokens.peek().start(), "An op sees one row at a time, so it takes no window.");
      }
      return call;
    }
    return CLOCKS.contains(word)
        ? new Expr.Call(word.toLowerCase(Locale.ROOT), List.of(), at)
        : new Expr.Reference(List.of(token.text()), false, at);
  }

  private Expr cases(int at) {
    Expr subject = tokens.peek().is("WHEN") ? null : parser.expression();
    List<Expr> parts = new ArrayList<>();
    tokens.expect("WHEN");
    do {
      Expr when = parser.expression();
      parts.add(
          subject == null ? when : new Expr.Operation("=", List.of(subject, when), when.at()));
      tokens.expect("THEN");
      parts.add(parser.expression());
    } while (tokens.accept("WHEN"));
    parts.add(tokens.accept("ELSE") ? parser.expression() : new Expr.Literal(null, at));
    tokens.expect("END");
    return new Expr.Operation("CASE", parts, at);
  }

  private Expr call(String name, int at) {
    // count(*) is read so that it can be refused as what it is.
    if (tokens.accept(")") || (name.equals("count") && tokens.accept("*", ")"))) {
      return new Expr.Call(name, List.of(), at);
    }
    Expr call =
        switch (name) {
          case "cast", "try_cast" -> {
            Expr value = parser.expression();
            tokens.expect("AS");
            yield new Expr.Cast(value, TypeNames.read(tokens), name.equals("try_cast"), at);
          }
          case "arrow_cast" -> arrowCast(at);
          case "extract" ->
              new Expr.Call("date_part", List.of(unit("FROM"), parser.expression()), at);
          case "timestampadd", "timestampdiff" ->
              new Expr.Call(name, arguments(unit(","), parser.expression()), at);
          case "position" -> {
            Expr sought = parser.value();
            tokens.expect("IN");
            yield new Expr.Call("strpos", List.of(parser.expression(), sought), at);
          }
          case "trim" -> trim(at);
          case "substring", "substr" -> substring(at);
          default -> new Expr.Call(name, arguments(parser.expression()), at);
        };
    tokens.expect(")");
    return call;
  }

  private List<Expr> arguments(Expr... first) {
    List<Expr> all = new ArrayList<>(List.of(first));
    while (tokens.accept(",")) {
      all.add(parser.expression());
    }
    return all;
  }

  private Expr arrowCast(int at) {
    Expr value = parser.expression();
    tokens.expect(",");
    int typeAt = tokens.peek().start();
    String type = tokens.text("a type in single quotes");
    try {
      return new Expr.Cast(value, TypeNames.parse(type), false, at);
    } catch (Fault fault) {
      throw new Fault(typeAt, fault.getMessage());
    }
  }

  private Expr unit(String follower) {
    Token token = tokens.peek();
    String unit =
        token.kind() == Token.Kind.WORD ? tokens.take().text() : tokens.text("a unit of time");
    tokens.expect(follower);
    return new Expr.Literal(unit, token.start());
  }

  private Expr trim(int at) {
    boolean sided = TRIMS.containsKey(tokens.peek().syntax()) && !tokens.peek(1).is(")");
    String name = sided ? TRIMS.get(tokens.take().syntax()) : "btrim";
    tokens.accept("FROM");
    Expr first = parser.expression();
    return new Expr.Call(
        name, tokens.accept("FROM") ? List.of(parser.expression(), first) : arguments(first), at);
  }

  private Expr substring(int at) {
    List<Expr> all = arguments(parser.expression());
    if (tokens.accept("FROM")) {
      all.add(parser.expression());
      if (tokens.accept("FOR")) {
        all.add(parser.expression());
      }
    }
    return new Expr.Call("substr", all, at);
  }
}
