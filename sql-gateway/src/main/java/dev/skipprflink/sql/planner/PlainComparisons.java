package dev.skipprflink.sql.planner;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Rewrites, before Flink simplifies anything, the comparisons that it would simplify wrongly. */
final class PlainComparisons extends RelHomogeneousShuttle {
  private static final Set<SqlKind> DISTINCTIONS =
      Set.of(SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM);

  @Override
  public RelNode visit(RelNode original) {
    RelNode node = super.visit(original);
    return node.accept(new Expressions(node));
  }

  private final class Expressions extends RexShuttle {
    private final RelNode node;
    private final RexBuilder builder;

    Expressions(RelNode node) {
      this.node = node;
      this.builder = node.getCluster().getRexBuilder();
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery original) {
      RexSubQuery query = (RexSubQuery) super.visitSubQuery(original);
      return query.clone(query.rel.accept(PlainComparisons.this));
    }

    @Override
    public RexNode visitOver(RexOver over) {
      return new DoubleKeys(node.getCluster()).over((RexOver) super.visitOver(over));
    }

    @Override
    public RexNode visitCall(RexCall call) {
      if (ImplicitCasts.isMark(call)) {
        return call.getOperands().get(0).accept(this);
      }
      if (!call.isA(SqlKind.BINARY_COMPARISON)) {
        return RexUtil.flatten(builder, super.visitCall(call));
      }
      RexNode left = ImplicitCasts.without(call.getOperands().get(0)).accept(this);
      RexNode right = ImplicitCasts.without(call.getOperands().get(1)).accept(this);
      return (call.isA(DISTINCTIONS)
              ? Optional.<RexNode>empty()
              : special(call.getKind(), left, right))
          .map(same -> builder.ensureType(call.getType(), same, false))
          .orElseGet(
              () ->
                  call.clone(
                      call.getType(), List.of(toCompare(left, right), toCompare(right, left))));
    }

    private Optional<RexNode> special(SqlKind comparison, RexNode left, RexNode right) {
      if (areOneColumn(left, right)) {
        // Flink takes a = a for true, even where it is NULL.
        boolean holds =
            comparison == SqlKind.EQUALS
                || comparison == SqlKind.LESS_THAN_OR_EQUAL
                || comparison == SqlKind.GREATER_THAN_OR_EQUAL;
        return Optional.of(ExactConstants.unlessNull(builder, holds, left));
      }
      ExactConstants decimals = new ExactConstants(node.getCluster());
      return decimals
          .compare(left, comparison, right)
          .or(() -> decimals.compare(right, comparison.reverse(), left));
    }

    /**
     * Flink merges the comparisons of a column into ranges of one type, which rounds or fails if
     * they have several.
     */
    private RexNode toCompare(RexNode side, RexNode other) {
      RelDataType type = side.getType();
      if (SqlTypeUtil.isNumeric(type) && SqlTypeUtil.isNumeric(other.getType())) {
        return DoubleKeys.isFloating(side) || DoubleKeys.isFloating(other)
            ? asDouble(side, other)
            : side;
      }
      if (SqlTypeUtil.isCharacter(other.getType()) && AsUtf8.isNeededFor(side)) {
        return Calls.of(
            node.getCluster(), asVarchar(side).getType(), new AsUtf8(), asVarchar(side));
      }
      if (side instanceof RexLiteral
          && SqlTypeUtil.isCharacter(type)
          && SqlTypeUtil.isDatetime(other.getType())) {
        return cast(side, other.getType());
      }
      if (side instanceof RexLiteral
          && type.getSqlTypeName() == SqlTypeName.CHAR
          && other.getType().getSqlTypeName() == SqlTypeName.VARCHAR) {
        return asVarchar(side);
      }
      if (type.getSqlTypeName() == SqlTypeName.TIMESTAMP
          && other.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
          && side instanceof RexLiteral
          && type.getPrecision() <= other.getType().getPrecision()) {
        return cast(side, other.getType());
      }
      return side;
    }

    /** As CHAR, a constant would lose its trailing spaces. */
    private RexNode asVarchar(RexNode constant) {
      RelDataType text =
          builder.getTypeFactory().createSqlType(SqlTypeName.VARCHAR, Integer.MAX_VALUE);
      return builder.makeCast(
          builder.getTypeFactory().createTypeWithNullability(text, constant.getType().isNullable()),
          constant);
    }

    /** A cast around a float would keep its comparison with a constant from skipping files. */
    private RexNode asDouble(RexNode side, RexNode other) {
      RelDataType wide = builder.getTypeFactory().createSqlType(SqlTypeName.DOUBLE);
      if (side instanceof RexLiteral literal
          && !literal.isNull()
          && Double.isFinite(DoubleKeys.valueOf(literal))) {
        return builder.makeApproxLiteral(BigDecimal.valueOf(DoubleKeys.valueOf(literal)), wide);
      }
      return side.getType().getSqlTypeName() == SqlTypeName.DOUBLE
              || (DoubleKeys.isFloating(side) && RexUtil.isConstant(other))
          ? side
          : cast(side, wide);
    }

    private RexNode cast(RexNode value, RelDataType type) {
      return builder.makeAbstractCast(
          builder.getTypeFactory().createTypeWithNullability(type, value.getType().isNullable()),
          value,
          false);
    }

    private boolean areOneColumn(RexNode left, RexNode right) {
      RelNode reader = node;
      while (left instanceof RexInputRef a && right instanceof RexInputRef b) {
        if (a.getIndex() == b.getIndex()) {
          return true;
        }
        RelNode input = reader.getInputs().size() == 1 ? reader.getInput(0) : null;
        if (input instanceof Project project) {
          left = project.getProjects().get(a.getIndex());
          right = project.getProjects().get(b.getIndex());
        } else if (!(input instanceof Filter || input instanceof Sort)) {
          return false;
        }
        reader = input;
      }
      return false;
    }
  }
}
