package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConfigSchema;
import dev.skipprflink.submitter.output.JsonText;
import picocli.CommandLine.Command;

@Command(
    name = "config-schema",
    description = "Print the JSON Schema of skippr.yml, for editors.",
    sortOptions = false)
final class ConfigSchemaCommand implements Action {
  @Override
  public boolean needsConfig() {
    return false;
  }

  @Override
  public int run(Invocation invocation) {
    invocation.terminal().println(JsonText.pretty(ConfigSchema.of(invocation.connectorTypes())));
    return ExitCodes.OK;
  }
}
