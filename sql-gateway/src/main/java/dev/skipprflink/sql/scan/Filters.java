package dev.skipprflink.sql.scan;

import dev.skipprflink.job.schema.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;

/**
 * Turns a SQL condition into an Iceberg filter that every row which meets the condition passes.
 * Other rows may pass too, so whatever is in doubt becomes "true". The result holds no NOT, because
 * Iceberg's logic has two values and SQL's has three.
 */
public final class Filters {
  private static final Map<FunctionDefinition, Operation> COMPARISONS =
      Map.of(
          BuiltInFunctionDefinitions.EQUALS, Operation.EQ,
          BuiltInFunctionDefinitions.NOT_EQUALS, Operation.NOT_EQ,
          BuiltInFunctionDefinitions.LESS_THAN, Operation.LT,
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL, Operation.LT_EQ,
          BuiltInFunctionDefinitions.GREATER_THAN, Operation.GT,
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL, Operation.GT_EQ);

  private final List<FieldPath> fields;

  /** {@code fields} are those that conditions refer to by position. */
  public Filters(List<FieldPath> fields) {
    this.fields = fields;
  }

  public Expression convert(ResolvedExpression condition) {
    return mayBe(true, condition);
  }

  /** Passes each row for which the condition is {@code outcome}, rather than the other or NULL. */
  private Expression mayBe(boolean outcome, ResolvedExpression condition) {
    if (!(condition instanceof CallExpression call)) {
      return column(condition)
          .map(flag -> Comparisons.of(flag, Operation.EQ, outcome))
          .orElse(Expressions.alwaysTrue());
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> operands = call.getResolvedChildren();
    if (function.equals(BuiltInFunctionDefinitions.NOT)) {
      return mayBe(!outcome, operands.get(0));
    }
    if (function.equals(BuiltInFunctionDefinitions.AND)
        || function.equals(BuiltInFunctionDefinitions.OR)) {
      boolean all = function.equals(BuiltInFunctionDefinitions.AND) == outcome;
      return combine(all, chained(call).stream().map(operand -> mayBe(outcome, operand)).toList());
    }
    if (function.equals(BuiltInFunctionDefinitions.IS_NULL)
        || function.equals(BuiltInFunctionDefinitions.IS_NOT_NULL)) {
      Operation test =
          function.equals(BuiltInFunctionDefinitions.IS_NULL) == outcome
              ? Operation.IS_NULL
              : Operation.NOT_NULL;
      return column(operands.get(0))
          .<Expression>map(column -> Expressions.predicate(test, ReadSchema.name(column)))
          .orElse(Expressions.alwaysTrue());
    }
    Operation comparison = COMPARISONS.get(function);
    if (comparison == null) {
      return Expressions.alwaysTrue();
    }
    Operation wanted = outcome ? comparison : comparison.negate();
    return compare(operands.get(0), wanted, operands.get(1))
        .or(() -> compare(operands.get(1), wanted.flipLR(), operands.get(0)))
        .orElse(Expressions.alwaysTrue());
  }

  /**
   * The operands of a chain of one operator. An IN list arrives as a chain as deep as it is long.
   */
  private static List<ResolvedExpression> chained(CallExpression chain) {
    List<ResolvedExpression> operands = new ArrayList<>();
    Deque<ResolvedExpression> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      ResolvedExpression next = pending.remove();
      if (next instanceof CallExpression call
          && call.getFunctionDefinition().equals(chain.getFunctionDefinition())) {
        pending.addAll(call.getResolvedChildren());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  private static Expression combine(boolean all, List<Expression> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Expression left = combine(all, parts.subList(0, parts.size() / 2));
    Expression right = combine(all, parts.subList(parts.size() / 2, parts.size()));
    return all ? Expressions.and(left, right) : Expressions.or(left, right);
  }

  private Optional<Expression> compare(
      ResolvedExpression left, Operation operation, ResolvedExpression right) {
    if (!(right instanceof ValueLiteralExpression literal)) {
      return Optional.empty();
    }
    return column(left)
        .flatMap(
            column ->
                literal
                    .getValueAs(Object.class)
                    .map(value -> Comparisons.of(column, operation, value)));
  }

  /** The column, if the expression is one with statistics, and nothing more: not even a cast. */
  private Optional<Column> column(ResolvedExpression expression) {
    Optional<FieldPath> field = Optional.empty();
    if (expression instanceof FieldReferenceExpression reference) {
      field = Optional.of(FieldPath.at(fields, reference.getFieldIndex()));
    } else if (expression instanceof NestedFieldReferenceExpression reference) {
      field = Optional.of(FieldPath.at(fields, reference.getFieldIndices()));
    }
    return field.map(FieldPath::leaf).filter(column -> column.children().isEmpty());
  }
}
