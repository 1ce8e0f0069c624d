package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.submitter.output.SchemaText;
import dev.skipprflink.submitter.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "schema", description = "Print the saved schema.", sortOptions = false)
final class SchemaCommand implements Action {
  @Mixin PipelineOption pipeline;

  @Override
  public int run(Invocation invocation) {
    return invocation.forEach(
        invocation.pipelineNames(pipeline.name),
        name -> print(invocation.pipeline(name), invocation.terminal()));
  }

  private static void print(Pipeline pipeline, Terminal terminal) {
    Log log = Log.open(pipeline.log());
    List<String> tables = new ArrayList<>(log.state().tableNames());
    tables.removeIf(
        table -> table.equals(pipeline.deadletterTable()) || log.schema(table).wasForgotten());
    if (tables.isEmpty()) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' has no saved schema in "
              + pipeline.log().describe()
              + ". Run 'skipprd discover' or 'skipprd sync' first.");
    }
    tables.forEach(
        table -> terminal.println(SchemaText.of(pipeline.name() + "." + table, log.schema(table))));
  }
}
