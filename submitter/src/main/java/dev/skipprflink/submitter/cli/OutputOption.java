package dev.skipprflink.submitter.cli;

import dev.skipprflink.submitter.output.OutputMode;
import picocli.CommandLine.Option;

/** The {@code --output} flag of {@code discover} and {@code sync}. */
final class OutputOption {
  @Option(
      names = "--output",
      paramLabel = "<mode>",
      description = "progress (the default), text or json.")
  OutputMode mode = OutputMode.PROGRESS;
}
