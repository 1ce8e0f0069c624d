package dev.skipprflink.submitter.cli;

import java.util.Optional;
import picocli.CommandLine.Option;

/** The {@code --pipeline} flag. */
final class PipelineOption {
  @Option(
      names = {"-p", "--pipeline"},
      paramLabel = "<name>",
      description = "The pipeline. Default: PIPELINE_NAME, then all of them.")
  Optional<String> name = Optional.empty();
}
