package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConfigWriter;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Section;
import dev.skipprflink.submitter.output.Terminal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code connect} for one connector, with a flag for each of its settings. */
final class ConnectKind implements Action {
  private final ConnectCommand connect;
  private final Section section;
  private final ConnectorType type;
  private final Map<SettingFlag, OptionSpec> options = new LinkedHashMap<>();

  ConnectKind(ConnectCommand connect, Section section, ConnectorType type) {
    this.connect = connect;
    this.section = section;
    this.type = type;
    SettingFlag.of(type).forEach(flag -> options.put(flag, flag.option()));
  }

  CommandSpec spec() {
    CommandSpec spec = CommandSpec.wrapWithoutInspection(this);
    spec.usageMessage().description("Write an entry of type " + type.name() + ".");
    options.values().forEach(spec::addOption);
    return spec;
  }

  @Override
  public boolean needsConfig() {
    return false;
  }

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    Terminal terminal = shell.terminal();
    Optional<String> pipeline =
        connect
            .pipeline
            .or(() -> shell.environment().get("PIPELINE_NAME").filter(text -> !text.isEmpty()))
            .or(() -> terminal.ask("Pipeline name: "));
    Optional<String> name =
        pipeline.flatMap(known -> connect.name.or(() -> terminal.ask("Entry name: ")));
    if (name.isEmpty()) {
      return invocation.misused(
          "connect requires " + (pipeline.isEmpty() ? "--pipeline" : "--name") + " <name>.");
    }
    Map<String, Object> fields = fields();
    ConfigWriter writer =
        new ConfigWriter(
            shell.workingDirectory(),
            shell.environment(),
            connect.global.config,
            invocation.connectorTypes());
    ConfigWriter.Saved saved =
        writer.save(
            draft ->
                draft
                    .engine(connect.global.engineChange())
                    .connect(section, pipeline.get(), name.get(), type, fields));
    saved.warnings().forEach(warning -> terminal.printError("[skippr] warning: " + warning));
    String done = saved.created() ? "Created" : saved.changed() ? "Updated" : "No change to";
    terminal.println(
        "%s %s: pipeline '%s' uses %s.%s (%s)."
            .formatted(
                done, writer.file(), pipeline.get(), section.key(), name.get(), type.name()));
    return ExitCodes.OK;
  }

  private Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    options.forEach(
        (flag, option) -> {
          if (!option.originalStringValues().isEmpty()) {
            flag.put(option.originalStringValues(), fields);
          }
        });
    return fields;
  }
}
