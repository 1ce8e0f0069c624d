package dev.skipprflink.sql.ddl;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Batch;
import dev.skipprflink.job.ddl.Drops;
import dev.skipprflink.job.ddl.Managed;
import dev.skipprflink.job.ddl.TableAlterations;
import dev.skipprflink.job.delivery.PipelineReset;
import dev.skipprflink.job.log.Management;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.table.Pipelines;
import java.util.List;

/** Runs the statements that change a pipeline or its tables. */
public record Ddl(Pipelines pipelines) {
  public QueryResult run(Statement.Change statement) {
    if (statement instanceof Statement.Alter alter) {
      Pipeline pipeline = pipelines.get(alter.pipeline());
      Batch.Step step = stepOf(alter, pipeline);
      String status =
          switch (new TableAlterations(pipeline).apply(Batch.ofQuery(step))) {
            case ALTERED -> "altered";
            case ALREADY_APPLIED -> "already applied";
            case UNCHANGED -> "unchanged";
          };
      return namespaces(pipeline, List.of(TableNames.rows(step.namespace())), status);
    } else if (statement instanceof Statement.ResetPipeline reset) {
      Pipeline pipeline = pipelines.get(reset.pipeline());
      PipelineReset.reset(pipeline);
      return status(pipeline, "reset");
    } else if (statement instanceof Statement.SwitchPipeline turn) {
      return turn(pipelines.get(turn.pipeline()), turn.enabled());
    } else if (statement instanceof Statement.DropPipeline drop) {
      Pipeline pipeline = pipelines.get(drop.pipeline());
      Drops.pipeline(pipeline);
      return status(pipeline, "dropped");
    } else if (statement instanceof Statement.DropSchema drop) {
      Pipeline pipeline = pipelines.get(drop.pipeline());
      return namespaces(pipeline, Drops.schemas(pipeline, drop.namespace()), "schema dropped");
    } else if (statement instanceof Statement.DropTable drop) {
      return new LakeDrops(pipelines).table(drop.table(), drop.ifExists());
    }
    Statement.DropDatabase drop = (Statement.DropDatabase) statement;
    return new LakeDrops(pipelines).database(drop.name(), drop.ifExists());
  }

  public static QueryResult namespaces(Pipeline pipeline, List<String> names, String status) {
    return QueryResult.of(
        List.of("pipeline", "namespace", "status"),
        names.stream().map(name -> List.<Object>of(pipeline.name(), name, status)).toList());
  }

  static Batch.Step stepOf(Statement.Alter alter, Pipeline pipeline) {
    return new Batch.Step(alter.namespace().orElse(pipeline.rowTable()), alter.action());
  }

  private static QueryResult turn(Pipeline pipeline, boolean enabled) {
    Management management = new Management(Managed.logOf(pipeline));
    if (enabled) {
      management.enable();
    } else {
      management.disable();
    }
    return status(pipeline, enabled ? "enabled" : "disabled");
  }

  private static QueryResult status(Pipeline pipeline, String status) {
    return QueryResult.of(List.of("pipeline", "status"), List.of(List.of(pipeline.name(), status)));
  }
}
