package dev.skipprflink.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Gives doubles and floats the one order that Postgres and DuckDB have: -0.0 equals 0.0, and NaN
 * equals itself and is above all else. Flink's own depends on the other side's type, and on whether
 * it compares, groups or sorts. One NaN even upsets the sorting of the other values.
 */
final class TotalOrder extends RelHomogeneousShuttle {
  private final RexBuilder builder;
  private final DoubleKeys keys;

  TotalOrder(RelOptCluster cluster) {
    builder = cluster.getRexBuilder();
    keys = new DoubleKeys(cluster);
  }

  @Override
  public RelNode visit(RelNode original) {
    RelNode node = super.visit(original).accept(new Comparisons());
    if (node instanceof LogicalSort sort) {
      return sort(sort);
    }
    if (node instanceof LogicalAggregate aggregate) {
      return aggregate(aggregate);
    }
    return node instanceof SetOp set ? set(set) : node;
  }

  private final class Comparisons extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall original) {
      if (original.isA(SqlKind.SEARCH) && DoubleKeys.isFloating(original.getOperands().get(0))) {
        return RexUtil.expandSearch(builder, null, original).accept(this);
      }
      RexNode visited = super.visitCall(original);
      return visited instanceof RexCall call
              && call.isA(SqlKind.BINARY_COMPARISON)
              && call.getOperands().stream().anyMatch(DoubleKeys::isFloating)
              && call.getOperands().stream().allMatch(side -> SqlTypeUtil.isNumeric(side.getType()))
          ? call.clone(call.getType(), call.getOperands().stream().map(keys::key).toList())
          : RexUtil.flatten(builder, visited);
    }
  }

  private RelNode sort(LogicalSort sort) {
    List<RexNode> shown = fields(sort.getInput());
    List<RexNode> fields = new ArrayList<>(shown);
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation by : sort.getCollation().getFieldCollations()) {
      RexNode field = fields.get(by.getFieldIndex());
      if (DoubleKeys.isFloating(field)) {
        order.add(by.withFieldIndex(fields.size()));
        fields.add(keys.key(field));
      } else {
        order.add(by);
      }
    }
    if (fields.size() == shown.size()) {
      return sort;
    }
    RelNode sorted =
        LogicalSort.create(
            project(sort.getInput(), fields, null),
            RelCollations.of(order),
            sort.offset,
            sort.fetch);
    return project(sorted, shown, sort);
  }

  /** The input gets its keys in place, and then whatever each call needs. */
  private RelNode aggregate(LogicalAggregate aggregate) {
    List<RexNode> plain = fields(aggregate.getInput());
    List<RexNode> fields = new ArrayList<>(plain);
    aggregate.getGroupSet().forEach(key -> fields.set(key, keys.keyIfFloating(plain.get(key))));
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Integer> arguments = new ArrayList<>();
      for (int argument : call.getArgList()) {
        RexNode wanted = argumentOf(call, plain.get(argument));
        if (!fields.contains(wanted)) {
          fields.add(wanted);
        }
        arguments.add(fields.indexOf(wanted));
      }
      boolean givesKey =
          DoubleKeys.isExtreme(call.getAggregation())
              && SqlTypeUtil.isApproximateNumeric(call.getType());
      calls.add(
          AggregateCall.create(
              call.getAggregation(),
              call.isDistinct(),
              call.isApproximate(),
              call.ignoreNulls(),
              call.rexList,
              arguments,
              call.filterArg,
              call.distinctKeys,
              call.getCollation(),
              givesKey ? keys.keyType(call.getType()) : call.getType(),
              call.getName()));
    }
    if (fields.equals(plain)) {
      return aggregate;
    }
    return decoded(
        aggregate.copy(
            aggregate.getTraitSet(),
            project(aggregate.getInput(), fields, null),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            calls),
        aggregate);
  }

  private RexNode argumentOf(AggregateCall call, RexNode value) {
    SqlKind kind = call.getAggregation().getKind();
    if (DoubleKeys.isExtreme(call.getAggregation())
        || kind == SqlKind.GROUPING
        || (kind == SqlKind.COUNT && call.isDistinct())) {
      return keys.keyIfFloating(value);
    }
    return value;
  }

  private RelNode set(SetOp set) {
    if ((set.all && set.kind == SqlKind.UNION)
        || fields(set).stream().noneMatch(DoubleKeys::isFloating)) {
      return set;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : set.getInputs()) {
      List<RexNode> fields = fields(input);
      fields(set).stream()
          .filter(DoubleKeys::isFloating)
          .map(field -> ((RexInputRef) field).getIndex())
          .forEach(place -> fields.set(place, keys.key(fields.get(place))));
      inputs.add(project(input, fields, input));
    }
    return decoded(set.copy(set.getTraitSet(), inputs), set);
  }

  /** Gives the original's fields, of which {@code keyed} has some as keys. */
  private RelNode decoded(RelNode keyed, RelNode original) {
    List<RexNode> fields = fields(keyed);
    List<RexNode> wanted = fields(original);
    for (int i = 0; i < fields.size(); i++) {
      if (DoubleKeys.isFloating(wanted.get(i)) && !DoubleKeys.isFloating(fields.get(i))) {
        fields.set(i, keys.value(fields.get(i), wanted.get(i).getType()));
      }
    }
    return project(keyed, fields, original);
  }

  private List<RexNode> fields(RelNode node) {
    return new ArrayList<>(builder.identityProjects(node.getRowType()));
  }

  /** The fields are named as those of {@code namedAs}, unless that is null. */
  private static RelNode project(RelNode input, List<RexNode> fields, RelNode namedAs) {
    List<String> names = namedAs == null ? null : namedAs.getRowType().getFieldNames();
    return LogicalProject.create(input, List.of(), fields, names, Set.of());
  }
}
