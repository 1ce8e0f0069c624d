package dev.skipprflink.sql.planner;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.optimize.program.FlinkGroupProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkHepRuleSetProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeProgram;
import org.apache.flink.table.planner.plan.rules.logical.JoinDependentConditionDerivationRule;
import org.apache.flink.table.planner.plan.rules.logical.SimplifyFilterConditionRule;
import org.apache.flink.table.planner.plan.rules.logical.SimplifyJoinConditionRule;
import scala.Tuple2;

/**
 * One of Flink's rules that simplify a condition, kept from meeting the same condition twice. They
 * turn a repeated comparison round each time, and may take that for progress without end, as with
 * {@code (a >= 1 AND b = 2) OR (c IS NULL AND d <= 3)}.
 */
final class OncePerCondition extends RelOptRule {
  private final RelOptRule rule;
  private final Set<String> met = new HashSet<>();

  @SuppressWarnings("deprecation") // Its successor needs a generated class of settings.
  private OncePerCondition(RelOptRule rule) {
    super(
        operand(rule.getOperand().getMatchedClass(), any()),
        rule.relBuilderFactory,
        rule.toString());
    this.rule = rule;
  }

  /** Replaces those rules in a step of one query's planner. */
  static void guard(FlinkOptimizeProgram<?> step) {
    if (step instanceof FlinkHepRuleSetProgram<?> rules) {
      rules.rules().replaceAll(rule -> simplifies(rule) ? new OncePerCondition(rule) : rule);
    } else if (step instanceof FlinkGroupProgram<?> group) {
      for (Object member : members(group)) {
        guard((FlinkOptimizeProgram<?>) ((Tuple2<?, ?>) member)._1());
      }
    }
  }

  @Override
  public boolean matches(RelOptRuleCall call) {
    return rule.matches(call);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode node = call.rel(0);
    RexNode condition =
        node instanceof Join join ? join.getCondition() : ((Filter) node).getCondition();
    if (met.add(node.getInputs().stream().map(RelNode::getId).toList() + condition.toString())) {
      rule.onMatch(call);
    }
  }

  private static boolean simplifies(RelOptRule rule) {
    return rule instanceof SimplifyFilterConditionRule
        || rule instanceof SimplifyJoinConditionRule
        || rule instanceof JoinDependentConditionDerivationRule;
  }

  private static List<?> members(FlinkGroupProgram<?> group) {
    try {
      Field members = FlinkGroupProgram.class.getDeclaredField("programs");
      members.setAccessible(true);
      return (List<?>) members.get(group);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Flink's planner is not supported", e);
    }
  }
}
