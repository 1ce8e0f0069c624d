package dev.skipprflink.sql.planner;

import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.planner.calcite.CalciteConfigBuilder;
import org.apache.flink.table.planner.calcite.FlinkRelFactories;
import org.apache.flink.table.planner.hint.FlinkHintStrategies;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;

/** Adds steps to Flink's planner where it would give wrong rows, or never finish. */
public final class Corrections {
  private Corrections() {}

  /** The planner will read queries with this parser. */
  public static void install(TableConfig settings, SqlParser.Config parser) {
    CalciteConfigBuilder planner =
        new CalciteConfigBuilder()
            .replaceSqlParserConfig(parser.withParserFactory(new ImplicitCasts.Parsers()))
            .replaceSqlToRelConverterConfig(unsimplified());
    if (settings.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH) {
      planner.replaceBatchProgram(
          corrected(
              FlinkBatchProgram.buildProgram(settings), FlinkBatchProgram.PREDICATE_PUSHDOWN()));
    } else {
      planner.replaceStreamProgram(
          corrected(
              FlinkStreamProgram.buildProgram(settings), FlinkStreamProgram.PREDICATE_PUSHDOWN()));
    }
    settings.setPlannerConfig(planner.build());
  }

  /**
   * As Flink turns a query into its first plan, but with the select list left for our first step.
   */
  private static SqlToRelConverter.Config unsimplified() {
    return SqlToRelConverter.config()
        .withTrimUnusedFields(false)
        .withHintStrategyTable(FlinkHintStrategies.createHintStrategyTable())
        .withInSubQueryThreshold(Integer.MAX_VALUE)
        .withExpand(false)
        .withRelBuilderFactory(FlinkRelFactories.FLINK_REL_BUILDER())
        .addRelBuilderConfigTransform(builder -> builder.withBloat(-1).withSimplify(false));
  }

  /** Values go into our functions only once the scans have been given the plain comparisons. */
  private static <C extends FlinkOptimizeContext> FlinkChainedProgram<C> corrected(
      FlinkChainedProgram<C> steps, String pushdown) {
    steps.getProgramNames().forEach(name -> OncePerCondition.guard(steps.get(name).get()));
    String next = steps.getProgramNames().get(steps.getProgramNames().indexOf(pushdown) + 1);
    steps.addBefore(
        next, "total_order", (plan, context) -> plan.accept(new TotalOrder(plan.getCluster())));
    steps.addBefore(next, "binary_searches", (plan, context) -> plan.accept(new BinarySearches()));
    steps.addLast("stoppable_joins", (plan, context) -> plan.accept(new StoppableJoins()));
    steps.addFirst("plain_comparisons", (plan, context) -> plan.accept(new PlainComparisons()));
    return steps;
  }
}
