package dev.skipprflink.sql.planner;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.calcite.shaded.com.google.common.collect.ImmutableList;

/** Builds expressions with {@link OrderKey}. */
final class DoubleKeys {
  private final RelOptCluster cluster;
  private final RexBuilder builder;

  DoubleKeys(RelOptCluster cluster) {
    this.cluster = cluster;
    this.builder = cluster.getRexBuilder();
  }

  static boolean isFloating(RexNode value) {
    return SqlTypeUtil.isApproximateNumeric(value.getType());
  }

  static boolean isExtreme(SqlAggFunction function) {
    return function.getKind() == SqlKind.MIN || function.getKind() == SqlKind.MAX;
  }

  /** Of any number. A float's literal keeps the digits that were typed. */
  static double valueOf(RexLiteral literal) {
    BigDecimal number = literal.getValueAs(BigDecimal.class);
    return literal.getType().getSqlTypeName() == SqlTypeName.FLOAT
        ? number.floatValue()
        : number.doubleValue();
  }

  /** Of any number. */
  RexNode key(RexNode value) {
    RelDataType type = keyType(value.getType());
    if (value instanceof RexLiteral literal && !literal.isNull()) {
      return builder.makeExactLiteral(BigDecimal.valueOf(OrderKey.of(valueOf(literal))), type);
    }
    return Calls.of(
        cluster,
        type,
        new OrderKey(),
        builder.ensureType(like(value.getType(), SqlTypeName.DOUBLE), value, false));
  }

  /** The key of a value of that type is null when the value is. */
  RelDataType keyType(RelDataType value) {
    return like(value, SqlTypeName.BIGINT);
  }

  RexNode value(RexNode key, RelDataType type) {
    return builder.ensureType(
        type,
        Calls.of(cluster, like(type, SqlTypeName.DOUBLE), new OrderKey.Inverse(), key),
        false);
  }

  RexNode keyIfFloating(RexNode value) {
    return isFloating(value) ? key(value) : value;
  }

  /** A RANGE that reaches some distance from each row needs the values themselves. */
  RexNode over(RexOver over) {
    RexWindow window = over.getWindow();
    boolean measures =
        !window.isRows()
            && (window.getLowerBound().getOffset() != null
                || window.getUpperBound().getOffset() != null);
    List<RexNode> partition = window.partitionKeys.stream().map(this::keyIfFloating).toList();
    List<RexFieldCollation> order =
        window.orderKeys.stream()
            .map(
                by ->
                    isFloating(by.left) && !measures
                        ? new RexFieldCollation(key(by.left), by.right)
                        : by)
            .toList();
    boolean byKey = isExtreme(over.getAggOperator()) && isFloating(over);
    if (!byKey && partition.equals(window.partitionKeys) && order.equals(window.orderKeys)) {
      return over;
    }
    RexNode keyed =
        builder.makeOver(
            byKey ? keyType(over.getType()) : over.getType(),
            over.getAggOperator(),
            byKey ? List.of(key(over.getOperands().get(0))) : over.getOperands(),
            partition,
            ImmutableList.copyOf(order),
            window.getLowerBound(),
            window.getUpperBound(),
            window.isRows(),
            true,
            false,
            over.isDistinct(),
            over.ignoreNulls());
    return byKey ? value(keyed, over.getType()) : keyed;
  }

  private RelDataType like(RelDataType nullability, SqlTypeName name) {
    return builder
        .getTypeFactory()
        .createTypeWithNullability(
            builder.getTypeFactory().createSqlType(name), nullability.isNullable());
  }
}
