package dev.skipprflink.sql.planner;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.catalog.ContextResolvedFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;

/** Puts a function of ours into a plan. */
final class Calls {
  private Calls() {}

  /** The function gives the kind of value that {@code type} is, and null only for null. */
  static RexNode of(
      RelOptCluster cluster, RelDataType type, ScalarFunction function, RexNode argument) {
    BridgingSqlFunction operator =
        BridgingSqlFunction.of(cluster, ContextResolvedFunction.anonymous(function));
    RexNode call = cluster.getRexBuilder().makeCall(operator, List.of(argument));
    return cluster.getRexBuilder().ensureType(type, call, false);
  }
}
