package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.ops.runtime.Numbers;
import dev.skipprflink.sql.ops.runtime.Times;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** {@code + - * / %} on numbers and times. An overflow or a division by zero fails the row. */
final class Arithmetic {
  private static final Map<String, SqlOperator> OPERATORS =
      Map.of(
          "+",
          SqlStdOperatorTable.PLUS,
          "-",
          SqlStdOperatorTable.MINUS,
          "*",
          SqlStdOperatorTable.MULTIPLY,
          "/",
          SqlStdOperatorTable.DIVIDE,
          "%",
          SqlStdOperatorTable.MOD);
  private static final Map<String, String> CHECKED =
      Map.of("+", "add", "-", "subtract", "*", "multiply", "/", "divide");
  private static final long MILLIS_PER_DAY = 86_400_000;

  private Arithmetic() {}

  static RexNode apply(String symbol, RexNode left, RexNode right) {
    if (isNumberOrNull(left) && isNumberOrNull(right)) {
      return numbers(symbol, Types.exactBesideDecimals(List.of(typed(left), typed(right))));
    }
    if (symbol.equals("+") && Types.isDated(right.getType()) && !Types.isDated(left.getType())) {
      return apply(symbol, right, left);
    }
    if (Types.isDated(left.getType()) && (symbol.equals("+") || symbol.equals("-"))) {
      if (SqlTypeUtil.isInterval(right.getType())) {
        return shifted(symbol, left, right);
      }
      if (Rex.kind(left) == SqlTypeName.DATE && SqlTypeUtil.isIntType(right.getType())) {
        return Rex.invoke(
            Rex.DATE, Times.class, "plusDays", left, apply(symbol, Rex.whole(0), right));
      }
      if (symbol.equals("-")
          && Rex.kind(left) == SqlTypeName.DATE
          && Rex.kind(right) == SqlTypeName.DATE) {
        return Rex.invoke(Rex.LONG, Times.class, "daysBetween", left, right);
      }
    }
    boolean times = Types.isDated(left.getType()) && Types.isDated(right.getType());
    throw new Misuse(
        "Cannot compute "
            + Types.name(left.getType())
            + " "
            + symbol
            + " "
            + Types.name(right.getType())
            + "."
            + (times
                ? " For the seconds between two times, subtract date_part('epoch', ...) of each."
                : Types.isText(left.getType()) || Types.isText(right.getType())
                    ? " Cast text to a number, or join texts with ||."
                    : ""));
  }

  private static RexNode numbers(String symbol, List<RexNode> operands) {
    SqlOperator operator = OPERATORS.get(symbol);
    RelDataType type = Types.wider(operands.get(0).getType(), operands.get(1).getType());
    boolean divides = symbol.equals("/") || symbol.equals("%");
    if (type.getSqlTypeName() == SqlTypeName.DECIMAL) {
      List<RexNode> decimals = operands.stream().map(Arithmetic::decimal).toList();
      RelDataType result =
          symbol.equals("%") ? type : Rex.BUILDER.deriveReturnType(operator, decimals);
      return Rex.strict(
          decimals,
          "the result does not fit in a " + Types.name(result),
          values ->
              Rex.call(
                  result,
                  operator,
                  values.get(0),
                  divides ? divisor(values.get(0), values.get(1)) : values.get(1)));
    }
    RelDataType common = SqlTypeUtil.isIntType(type) ? Rex.LONG : Rex.DOUBLE;
    return Rex.with(
        Casts.cast(operands.get(0), common),
        left -> {
          RexNode second = Casts.cast(operands.get(1), common);
          RexNode right = divides ? divisor(left, second) : second;
          return common.equals(Rex.LONG) && CHECKED.containsKey(symbol)
              ? Rex.invoke(common, Numbers.class, CHECKED.get(symbol), left, right)
              : Rex.call(common, operator, left, right);
        });
  }

  private static RexNode divisor(RexNode dividend, RexNode divisor) {
    if (Rex.constant(divisor, BigDecimal.class)
        .filter(number -> number.signum() != 0)
        .isPresent()) {
      return divisor;
    }
    return Rex.with(
        divisor,
        value ->
            Rex.failIf(
                Rex.test(
                    SqlStdOperatorTable.AND,
                    Rex.test(SqlStdOperatorTable.IS_NOT_NULL, dividend),
                    Rex.test(SqlStdOperatorTable.EQUALS, value, Rex.whole(0))),
                "division by zero",
                value));
  }

  /** A whole literal has only the digits that it shows, so {@code price * 2} keeps its scale. */
  private static RexNode decimal(RexNode value) {
    return Rex.kind(value) == SqlTypeName.DECIMAL
        ? value
        : Rex.constant(value, BigDecimal.class)
            .map(Rex::decimal)
            .orElseGet(
                () ->
                    Rex.convert(
                        value, Rex.type(ColumnType.decimal(value.getType().getPrecision(), 0))));
  }

  private static RexNode shifted(String symbol, RexNode time, RexNode interval) {
    boolean wholeDays =
        Rex.kind(interval).isYearMonth()
            || Rex.constant(interval, BigDecimal.class)
                .filter(millis -> millis.longValue() % MILLIS_PER_DAY == 0)
                .isPresent();
    RexNode start =
        Rex.kind(time) == SqlTypeName.DATE && !wholeDays ? Casts.cast(time, Rex.TIMESTAMP) : time;
    return Rex.invoke(
        start.getType(),
        Times.class,
        "inRange",
        Rex.call(start.getType(), OPERATORS.get(symbol), start, interval));
  }

  private static boolean isNumberOrNull(RexNode value) {
    return Types.isNumber(typed(value).getType());
  }

  private static RexNode typed(RexNode value) {
    return Rex.kind(value) == SqlTypeName.NULL ? Rex.nothing(Rex.LONG) : value;
  }
}
