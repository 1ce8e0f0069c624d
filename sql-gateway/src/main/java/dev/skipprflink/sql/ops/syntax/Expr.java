package dev.skipprflink.sql.ops.syntax;

import dev.skipprflink.job.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An expression as it was typed, with each spelling of one thing reduced to one form. */
public sealed interface Expr {
  /** Where in the text an error about it points. */
  int at();

  default List<Expr> operands() {
    return List.of();
  }

  /** This expression and all within it, from left to right. */
  default Stream<Expr> parts() {
    List<Expr> parts = new ArrayList<>();
    collect(this, parts);
    return parts.stream();
  }

  private static void collect(Expr expr, List<Expr> parts) {
    parts.add(expr);
    expr.operands().forEach(operand -> collect(operand, parts));
  }

  /** A column, or a field within it. */
  record Reference(List<String> names, boolean quoted, int at) implements Expr {}

  /**
   * A {@code BigDecimal}, {@code String}, {@code Boolean}, {@code Period}, {@code Duration} or
   * null.
   */
  record Literal(Object value, int at) implements Expr {}

  record Cast(Expr value, ColumnType type, boolean nullOnFailure, int at) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(value);
    }
  }

  /** An operator, by its symbol or its words in upper case. CASE has pairs, then its ELSE. */
  record Operation(String operator, List<Expr> operands, int at) implements Expr {}

  /** A function, by its name in lower case. */
  record Call(String function, List<Expr> operands, int at) implements Expr {}
}
