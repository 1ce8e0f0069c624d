package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.SkipprException;
import picocli.CommandLine.Command;

@Command(name = "migrate", hidden = true)
final class MigrateCommand implements Action {
  @Override
  public int run(Invocation invocation) {
    throw new SkipprException("skipprd migrate is not supported yet.");
  }
}
