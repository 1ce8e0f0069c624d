package dev.skipprflink.submitter.cli;

import dev.skipprflink.sql.QueryResult;
import dev.skipprflink.sql.ResultPrinters;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "df",
    description = "Print all rows of a pipeline, or of one namespace, as one JSON document.",
    sortOptions = false)
final class DfCommand implements Action {
  @Option(
      names = {"-p", "--pipeline"},
      paramLabel = "<name>",
      description = "The pipeline. Default: PIPELINE_NAME.")
  Optional<String> pipeline = Optional.empty();

  @Option(
      names = "--namespace",
      paramLabel = "<name>",
      description = "A namespace of the pipeline, or <pipeline>.<namespace>.")
  Optional<String> namespace = Optional.empty();

  /** The output is always plain; scripts may still pass the flag. */
  @Option(names = "--plain", hidden = true)
  boolean plain;

  @Override
  public int run(Invocation invocation) {
    try (QueryResult result =
        QueryCommand.session(invocation)
            .df(invocation.config().selectedPipeline(pipeline), namespace)) {
      ResultPrinters.plain(result, invocation.terminal().rawOut());
    }
    return ExitCodes.OK;
  }
}
