package dev.skipprflink.sql.ops.syntax;

import dev.skipprflink.sql.dialect.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Reads one expression. Flink's parser cannot: it lacks {@code ::} and ILIKE, and reserves hundreds
 * of words that are common column names. This class knows the operators, from the loosest to the
 * tightest, and {@link Operands} what stands between them.
 */
public final class Parser {
  /** Of parentheses and operators together. It keeps every later pass within a thread's stack. */
  private static final int MAX_DEPTH = 150;

  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");
  private static final Map<String, String> RESPELT = Map.of("==", "=", "!=", "<>");

  private final Tokens tokens;
  private final Operands operands;
  private int depth;

  private Parser(String text) {
    tokens = new Tokens(text);
    operands = new Operands(tokens, this);
  }

  /** Throws a {@link Fault} unless the text is exactly one expression. */
  public static Expr parse(String text) {
    Parser parser = new Parser(text);
    Expr expr = parser.expression();
    parser.tokens.expect(Token.Kind.END, "an operator or the end");
    return expr;
  }

  Expr expression() {
    return nested(() -> junction("OR", () -> junction("AND", this::negation)));
  }

  /** An expression with no comparison outside parentheses. */
  Expr value() {
    return chain(
        Set.of("||"),
        () -> chain(Set.of("+", "-"), () -> chain(Set.of("*", "/", "%"), this::signed)));
  }

  /** Expressions with commas between them, and the symbol that closes them. */
  List<Expr> list(String close) {
    List<Expr> items = new ArrayList<>();
    do {
      items.add(expression());
    } while (tokens.accept(","));
    tokens.expect(close);
    return items;
  }

  private Expr junction(String word, Supplier<Expr> operand) {
    List<Expr> parts = new ArrayList<>();
    do {
      parts.add(operand.get());
    } while (tokens.accept(word));
    return parts.size() == 1 ? parts.get(0) : new Expr.Operation(word, parts, parts.get(0).at());
  }

  private Expr negation() {
    int at = tokens.peek().start();
    return tokens.accept("NOT") ? operation("NOT", at, nested(this::negation)) : predicate();
  }

  private Expr predicate() {
    int outer = depth;
    Expr left = value();
    for (Optional<Expr> test = test(left); test.isPresent(); test = test(left)) {
      left = test.get();
      deepen();
    }
    depth = outer;
    return left;
  }

  private Optional<Expr> test(Expr left) {
    int at = tokens.peek().start();
    String word = RESPELT.getOrDefault(tokens.peek().syntax(), tokens.peek().syntax());
    if (COMPARISONS.contains(word)) {
      tokens.take();
      return Optional.of(operation(word, at, left, value()));
    }
    if (word.matches("!?~\\*?")) {
      tokens.take();
      Expr flags = new Expr.Literal(word.endsWith("*") ? "i" : "", at);
      return Optional.of(
          negatedIf(
              word.startsWith("!"),
              new Expr.Call("regexp_like", List.of(left, value(), flags), at)));
    }
    if (tokens.accept("IS")) {
      return Optional.of(negatedIf(tokens.accept("NOT"), state(left, at)));
    }
    boolean negated = tokens.accept("NOT");
    if (Set.of("IN", "BETWEEN", "LIKE", "ILIKE").contains(tokens.peek().syntax())) {
      return Optional.of(negatedIf(negated, membership(left, tokens.take().syntax(), at)));
    }
    if (negated) {
      throw tokens.unexpected("IN, BETWEEN, LIKE or ILIKE");
    }
    return Optional.empty();
  }

  private Expr state(Expr left, int at) {
    if (tokens.accept("DISTINCT", "FROM")) {
      return operation("IS DISTINCT FROM", at, left, value());
    }
    if (tokens.accept("NULL") || tokens.accept("UNKNOWN")) {
      return operation("IS NULL", at, left);
    }
    if (tokens.peek().is("TRUE") || tokens.peek().is("FALSE")) {
      return operation("IS " + tokens.take().syntax(), at, left);
    }
    throw tokens.unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
  }

  private Expr membership(Expr left, String word, int at) {
    List<Expr> all = new ArrayList<>(List.of(left));
    if (word.equals("IN")) {
      tokens.expect("(");
      all.addAll(list(")"));
    } else if (word.equals("BETWEEN")) {
      all.add(value());
      tokens.expect("AND");
      all.add(value());
    } else {
      all.add(value());
      all.add(tokens.accept("ESCAPE") ? value() : new Expr.Literal("\\", at));
    }
    return new Expr.Operation(word, all, at);
  }

  private Expr chain(Set<String> symbols, Supplier<Expr> operand) {
    int outer = depth;
    Expr left = operand.get();
    while (symbols.contains(tokens.peek().syntax())) {
      Token symbol = tokens.take();
      deepen();
      left = operation(symbol.text(), symbol.start(), left, operand.get());
    }
    depth = outer;
    return left;
  }

  private Expr signed() {
    int at = tokens.peek().start();
    if (!tokens.peek().is("-") && !tokens.peek().is("+")) {
      return suffixed();
    }
    boolean negative = tokens.take().is("-");
    Expr operand = nested(this::signed);
    if (operand instanceof Expr.Literal literal && literal.value() instanceof BigDecimal number) {
      return new Expr.Literal(negative ? number.negate() : number, at);
    }
    return operation("*", at, new Expr.Literal(BigDecimal.valueOf(negative ? -1 : 1), at), operand);
  }

  private Expr suffixed() {
    int outer = depth;
    Expr expr = operands.read();
    while (Set.of("::", ".", "[").contains(tokens.peek().syntax())) {
      deepen();
      Token suffix = tokens.take();
      expr =
          suffix.is("::")
              ? new Expr.Cast(expr, TypeNames.read(tokens), false, suffix.start())
              : part(expr, suffix);
    }
    depth = outer;
    return expr;
  }

  /** A field of a record or an element of a list. */
  private Expr part(Expr whole, Token suffix) {
    Expr key;
    if (suffix.is("[")) {
      key = expression();
      tokens.expect("]");
    } else if (tokens.peek().isName()) {
      key = new Expr.Literal(tokens.take().text(), suffix.end());
    } else {
      throw tokens.unexpected("the name of a field");
    }
    if (whole instanceof Expr.Reference column
        && key instanceof Expr.Literal literal
        && literal.value() instanceof String field) {
      List<String> names = new ArrayList<>(column.names());
      names.add(field);
      return new Expr.Reference(names, false, column.at());
    }
    return operation("[", suffix.start(), whole, key);
  }

  private Expr nested(Supplier<Expr> inner) {
    deepen();
    Expr expr = inner.get();
    depth--;
    return expr;
  }

  private void deepen() {
    if (++depth > MAX_DEPTH) {
      throw new Fault(
          tokens.peek().start(),
          "The expression is more than "
              + MAX_DEPTH
              + " operations deep. Derive its parts one by one.");
    }
  }

  private static Expr negatedIf(boolean negated, Expr expr) {
    return negated ? operation("NOT", expr.at(), expr) : expr;
  }

  private static Expr operation(String operator, int at, Expr... operands) {
    return new Expr.Operation(operator, List.of(operands), at);
  }
}
