package dev.skipprflink.sql.planner;

import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalNestedLoopJoin;

/**
 * Flink looks for a cancel only between the records that a task receives, and a few nested loops
 * can spend hours on one. So their conditions look too.
 */
public final class StoppableJoins extends RelHomogeneousShuttle {
  /** Returns its argument, unless the task has been told to stop. */
  public static final class Wanted extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public boolean eval(boolean value) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      return value;
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }
  }

  StoppableJoins() {}

  @Override
  public RelNode visit(RelNode original) {
    RelNode node = super.visit(original);
    // The condition of an outer or anti join has forms that Flink must recognise.
    if (!(node instanceof BatchPhysicalNestedLoopJoin join)
        || join.getJoinType() != JoinRelType.INNER) {
      return node;
    }
    RexBuilder builder = join.getCluster().getRexBuilder();
    RexNode wanted =
        Calls.of(
            join.getCluster(),
            builder.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN),
            new Wanted(),
            builder.makeLiteral(true));
    return join.copy(
        join.getTraitSet(),
        RexUtil.composeConjunction(builder, List.of(wanted, join.getCondition())),
        join.getLeft(),
        join.getRight(),
        join.getJoinType(),
        join.isSemiJoinDone());
  }
}
