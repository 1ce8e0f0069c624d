package dev.skipprflink.sql.ops.plan;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.sql.ops.runtime.Texts;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.calcite.FlinkTypeSystem;
import org.apache.flink.table.types.logical.LogicalType;

/** Builds the planner's typed expressions. Every type but a literal's may be null. */
final class Rex {
  static final FlinkTypeFactory TYPES =
      new FlinkTypeFactory(Rex.class.getClassLoader(), FlinkTypeSystem.INSTANCE);
  static final RexBuilder BUILDER = new RexBuilder(TYPES);

  static final RelDataType BOOLEAN = type(ColumnType.BOOLEAN);
  static final RelDataType INT = type(ColumnType.INT);
  static final RelDataType LONG = type(ColumnType.LONG);
  static final RelDataType DOUBLE = type(ColumnType.DOUBLE);
  static final RelDataType TEXT = type(ColumnType.STRING);
  static final RelDataType DATE = type(ColumnType.DATE);
  static final RelDataType TIMESTAMP = type(ColumnType.TIMESTAMP);
  static final RelDataType TIMESTAMPTZ = type(ColumnType.TIMESTAMPTZ);

  private static final AtomicInteger VARIABLES = new AtomicInteger();

  private Rex() {}

  static RelDataType type(ColumnType type) {
    return type(FlinkTypes.of(Column.of(0, "", type)).getLogicalType());
  }

  static RelDataType type(LogicalType type) {
    return TYPES.createFieldTypeFromLogicalType(type);
  }

  static SqlTypeName kind(RexNode node) {
    return node.getType().getSqlTypeName();
  }

  /** Takes what an {@link Expr.Literal} holds. A number with a fraction is a double. */
  static RexNode literal(Object value) {
    if (value instanceof BigDecimal number) {
      if (number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE) {
        return whole(number.longValue());
      }
      return number.scale() == 0 && number.precision() <= ColumnType.MAX_PRECISION
          ? decimal(number)
          : BUILDER.makeApproxLiteral(number, required(DOUBLE));
    }
    if (value instanceof String text) {
      return BUILDER.makeLiteral(text, required(TEXT), true);
    }
    if (value instanceof Boolean truth) {
      return BUILDER.makeLiteral(truth);
    }
    if (value instanceof Period period) {
      return interval(period.toTotalMonths(), TimeUnit.MONTH);
    }
    if (value instanceof Duration duration) {
      return interval(duration.toMillis(), TimeUnit.SECOND);
    }
    return BUILDER.makeNullLiteral(TYPES.createSqlType(SqlTypeName.NULL));
  }

  static RexNode whole(long value) {
    return BUILDER.makeExactLiteral(BigDecimal.valueOf(value), required(LONG));
  }

  static RexNode integer(int value) {
    return BUILDER.makeExactLiteral(BigDecimal.valueOf(value), required(INT));
  }

  static RexNode decimal(BigDecimal value) {
    return BUILDER.makeExactLiteral(
        value,
        required(
            type(ColumnType.decimal(Math.max(value.precision(), value.scale()), value.scale()))));
  }

  static RexNode nothing(RelDataType type) {
    return BUILDER.makeNullLiteral(type);
  }

  /** The value of a literal of this class. */
  static <T> Optional<T> constant(RexNode node, Class<T> type) {
    if (!(node instanceof RexLiteral literal) || literal.isNull()) {
      return Optional.empty();
    }
    Object value =
        SqlTypeName.CHAR_TYPES.contains(kind(node))
            ? literal.getValueAs(String.class)
            : literal.getValue();
    return Optional.ofNullable(value).filter(type::isInstance).map(type::cast);
  }

  static RexNode call(RelDataType type, SqlOperator operator, RexNode... operands) {
    return BUILDER.makeCall(
        TYPES.createTypeWithNullability(type, true), operator, List.of(operands));
  }

  static RexNode test(SqlOperator operator, RexNode... operands) {
    return call(BOOLEAN, operator, operands);
  }

  static RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
    return call(otherwise.getType(), SqlStdOperatorTable.CASE, condition, then, otherwise);
  }

  /** Whether the value is one of these literals, by a hash set. */
  static RexNode search(RexNode value, List<RexNode> literals) {
    return BUILDER.makeIn(value, literals);
  }

  /** Flink's own cast, for conversions that cannot fail. */
  static RexNode convert(RexNode value, RelDataType type) {
    return call(type, SqlStdOperatorTable.CAST, value);
  }

  /** A call of a public static method, which is null if an operand is. */
  static RexNode invoke(RelDataType type, Class<?> owner, String method, RexNode... operands) {
    return call(type, new Generator.Invocation(owner, method), operands);
  }

  /** Evaluates the value once, however often the body uses it. */
  static RexNode with(RexNode value, UnaryOperator<RexNode> body) {
    if (!(value instanceof RexCall || value instanceof RexFieldAccess)) {
      return body.apply(value);
    }
    RexNode variable = new RexLocalRef(VARIABLES.incrementAndGet(), value.getType());
    RexNode result = body.apply(variable);
    return call(result.getType(), Generator.WITH, variable, value, result);
  }

  static RexNode withAll(List<RexNode> values, Function<List<RexNode>, RexNode> body) {
    if (values.isEmpty()) {
      return body.apply(List.of());
    }
    return with(
        values.get(0),
        first ->
            withAll(
                values.subList(1, values.size()),
                rest -> body.apply(Stream.concat(Stream.of(first), rest.stream()).toList())));
  }

  /** The value, unless the condition holds: then the row fails. */
  static RexNode failIf(RexNode condition, String cause, RexNode value) {
    RexNode failure =
        choose(condition, invoke(BOOLEAN, Texts.class, "fail", literal(cause)), literal(false));
    return choose(failure, nothing(value.getType()), value);
  }

  /** For a call that Flink answers with null when it fails: a null from no null fails the row. */
  static RexNode strict(
      List<RexNode> operands, String cause, Function<List<RexNode>, RexNode> call) {
    return withAll(
        operands,
        values ->
            with(
                call.apply(values),
                result -> {
                  RexNode failed = test(SqlStdOperatorTable.IS_NULL, result);
                  for (RexNode value : values) {
                    failed =
                        test(
                            SqlStdOperatorTable.AND,
                            failed,
                            test(SqlStdOperatorTable.IS_NOT_NULL, value));
                  }
                  return failIf(failed, cause, result);
                }));
  }

  private static RexNode interval(long amount, TimeUnit unit) {
    return BUILDER.makeIntervalLiteral(
        BigDecimal.valueOf(amount), new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO));
  }

  private static RelDataType required(RelDataType type) {
    return TYPES.createTypeWithNullability(type, false);
  }
}
