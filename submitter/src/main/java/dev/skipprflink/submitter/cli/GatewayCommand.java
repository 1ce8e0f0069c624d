package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.SkipprException;
import picocli.CommandLine.Command;

@Command(name = "gateway", hidden = true)
final class GatewayCommand implements Action {
  @Override
  public int run(Invocation invocation) {
    throw new SkipprException("skipprd gateway is not supported yet.");
  }
}
