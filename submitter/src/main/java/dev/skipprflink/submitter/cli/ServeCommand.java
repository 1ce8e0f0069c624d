package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.SkipprException;
import picocli.CommandLine.Command;

@Command(name = "serve", hidden = true)
final class ServeCommand implements Action {
  @Override
  public int run(Invocation invocation) {
    throw new SkipprException("skipprd serve is not supported yet.");
  }
}
