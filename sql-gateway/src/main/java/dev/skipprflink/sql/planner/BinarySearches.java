package dev.skipprflink.sql.planner;

import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Flink looks a value up among several constants in a hash set, where no array of bytes equals
 * another. So such a search is spelt out, and its operand disguised, lest it be merged again.
 */
public final class BinarySearches extends RelHomogeneousShuttle {
  /** The disguise. */
  public static final class Same extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public byte[] eval(byte[] value) {
      return value;
    }
  }

  BinarySearches() {}

  @Override
  public RelNode visit(RelNode node) {
    RelOptCluster cluster = node.getCluster();
    return super.visit(node)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall original) {
                if (original.isA(SqlKind.SEARCH) && isBinary(original.getOperands().get(0))) {
                  return RexUtil.expandSearch(cluster.getRexBuilder(), null, original).accept(this);
                }
                RexNode visited = super.visitCall(original);
                return visited instanceof RexCall call
                        && call.isA(SqlKind.BINARY_COMPARISON)
                        && call.getOperands().stream().allMatch(BinarySearches::isBinary)
                        && call.getOperands().stream().anyMatch(RexLiteral.class::isInstance)
                    ? call.clone(
                        call.getType(), call.getOperands().stream().map(this::disguised).toList())
                    : RexUtil.flatten(cluster.getRexBuilder(), visited);
              }

              private RexNode disguised(RexNode side) {
                return side instanceof RexLiteral
                    ? side
                    : Calls.of(cluster, side.getType(), new Same(), side);
              }
            });
  }

  private static boolean isBinary(RexNode value) {
    return SqlTypeUtil.isBinary(value.getType());
  }
}
