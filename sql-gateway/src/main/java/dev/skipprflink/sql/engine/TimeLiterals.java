package dev.skipprflink.sql.engine;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;

/**
 * The planner hands a source {@code TIME '10:15:30.5'} typed as whole seconds, and cuts it to that
 * type when it gets the condition back.
 */
final class TimeLiterals {
  private TimeLiterals() {}

  /** The same expression, with every time of day typed so that it keeps its fraction. */
  static ResolvedExpression keepFractions(ResolvedExpression expression) {
    if (expression instanceof ValueLiteralExpression literal
        && literal.getValueAs(Object.class).orElse(null) instanceof LocalTime time) {
      return new ValueLiteralExpression(time, DataTypes.TIME(3).notNull());
    }
    if (expression instanceof CallExpression call) {
      List<ResolvedExpression> operands = new ArrayList<>();
      for (ResolvedExpression operand : call.getResolvedChildren()) {
        operands.add(keepFractions(operand));
      }
      return call.replaceArgs(operands, call.getOutputDataType());
    }
    return expression;
  }
}
