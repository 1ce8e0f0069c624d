package dev.skipprflink.sql.planner;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Compares a decimal with constants of its own type only. Flink would look for a type that holds
 * them all, and round where 38 digits are too few.
 */
final class ExactConstants {
  private final RelOptCluster cluster;
  private final RexBuilder builder;

  ExactConstants(RelOptCluster cluster) {
    this.cluster = cluster;
    this.builder = cluster.getRexBuilder();
  }

  /** True or false as given, but null where the value is. */
  static RexNode unlessNull(RexBuilder builder, boolean outcome, RexNode value) {
    RexNode constant = builder.makeLiteral(outcome);
    if (!value.getType().isNullable()) {
      return constant;
    }
    return builder.makeCall(
        outcome ? SqlStdOperatorTable.OR : SqlStdOperatorTable.AND,
        builder.makeCall(
            outcome ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL, value),
        builder.makeNullLiteral(constant.getType()));
  }

  /** Nothing, unless the first is a decimal that varies and the second an exact constant. */
  Optional<RexNode> compare(RexNode value, SqlKind comparison, RexNode constant) {
    if (!SqlTypeUtil.isDecimal(value.getType())
        || !SqlTypeUtil.isExactNumeric(constant.getType())
        || RexUtil.isConstant(value)) {
      return Optional.empty();
    }
    return numberOf(constant).map(number -> compare(value, comparison, number));
  }

  private RexNode compare(RexNode value, SqlKind comparison, BigDecimal number) {
    RelDataType type = builder.getTypeFactory().createTypeWithNullability(value.getType(), false);
    boolean less = comparison == SqlKind.LESS_THAN || comparison == SqlKind.LESS_THAN_OR_EQUAL;
    boolean orders = comparison != SqlKind.EQUALS && comparison != SqlKind.NOT_EQUALS;
    BigDecimal nearest =
        number.setScale(type.getScale(), less ? RoundingMode.FLOOR : RoundingMode.CEILING);
    boolean exact = nearest.compareTo(number) == 0;
    if (nearest.precision() > type.getPrecision() || !(exact || orders)) {
      return unlessNull(
          builder,
          orders ? less == (number.signum() > 0) : comparison == SqlKind.NOT_EQUALS,
          value);
    }
    SqlKind inclusive = less ? SqlKind.LESS_THAN_OR_EQUAL : SqlKind.GREATER_THAN_OR_EQUAL;
    return builder.makeCall(
        operator(exact ? comparison : inclusive), value, builder.makeExactLiteral(nearest, type));
  }

  private Optional<BigDecimal> numberOf(RexNode constant) {
    List<RexNode> reduced = new ArrayList<>();
    if (constant instanceof RexLiteral || !RexUtil.isConstant(constant)) {
      reduced.add(constant);
    } else {
      cluster.getPlanner().getExecutor().reduce(builder, List.of(constant), reduced);
    }
    return RexUtil.removeNullabilityCast(builder.getTypeFactory(), reduced.get(0))
            instanceof RexLiteral literal
        ? Optional.ofNullable(literal.getValueAs(BigDecimal.class))
        : Optional.empty();
  }

  private static SqlOperator operator(SqlKind comparison) {
    return switch (comparison) {
      case EQUALS -> SqlStdOperatorTable.EQUALS;
      case NOT_EQUALS -> SqlStdOperatorTable.NOT_EQUALS;
      case LESS_THAN -> SqlStdOperatorTable.LESS_THAN;
      case LESS_THAN_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case GREATER_THAN -> SqlStdOperatorTable.GREATER_THAN;
      default -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
    };
  }
}
