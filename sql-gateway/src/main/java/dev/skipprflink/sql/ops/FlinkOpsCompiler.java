package dev.skipprflink.sql.ops;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.ops.OpsCompiler;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.job.ops.Program;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.ops.plan.Planner;
import dev.skipprflink.sql.ops.syntax.Parser;
import dev.skipprflink.sql.ops.syntax.TypeNames;
import java.util.List;
import java.util.Map;

/** Compiles ops into code that Flink SQL's planner generates. Any number of threads may use it. */
public final class FlinkOpsCompiler implements OpsCompiler {
  @Override
  public void check(List<Transform.Op> ops) throws OpsException {
    for (Transform.Op op : ops) {
      if (op instanceof Transform.Op.Filter filter) {
        Origin.filter(filter).run(() -> Planner.check(Parser.parse(filter.condition())));
      } else if (op instanceof Transform.Op.Derive derive) {
        for (Map.Entry<String, String> entry : derive.expressions().entrySet()) {
          Origin.entry(op, "derive", entry)
              .run(() -> Planner.check(Parser.parse(entry.getValue())));
        }
      } else if (op instanceof Transform.Op.Cast cast) {
        for (Map.Entry<String, String> entry : cast.types().entrySet()) {
          Origin.entry(op, "cast", entry).run(() -> TypeNames.parse(entry.getValue()));
        }
      }
    }
  }

  @Override
  public Program compile(List<Transform.Op> ops, TableSchema input, List<Column> elsewhere)
      throws OpsException {
    ProgramBuilder builder = new ProgramBuilder(input.columns(), elsewhere);
    for (Transform.Op op : ops) {
      builder.add(op);
    }
    return builder.build();
  }
}
