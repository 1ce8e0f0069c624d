package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Section;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ScopeType;

/**
 * {@code connect <role> <kind>}. Its roles and kinds are added only for the commands that need
 * them.
 */
@Command(
    name = "connect",
    description = "Add or change a source or sink in the config file, and wire it to a pipeline.",
    sortOptions = false)
final class ConnectCommand {
  static final List<Section> ROLES =
      List.of(Section.DATA_SOURCES, Section.DATA_SINKS, Section.SCHEMA_SINKS);

  private static final String ENGINE_FLAGS =
      "%nThese flags are written to the skippr section: --workspace, --tenant, --storage-mode, --skippr-s3-bucket, --wal-s3-bucket, --store-type, --store-name.";

  @ParentCommand Skipprd global;

  @Option(
      names = {"-p", "--pipeline"},
      scope = ScopeType.INHERIT,
      paramLabel = "<name>",
      description = "The pipeline, which is created if it is new. Default: PIPELINE_NAME.")
  Optional<String> pipeline = Optional.empty();

  @Option(
      names = "--name",
      scope = ScopeType.INHERIT,
      paramLabel = "<name>",
      description = "The entry, which is created if it is new.")
  Optional<String> name = Optional.empty();

  static void addKinds(CommandLine connect, List<ConnectorType> types) {
    for (Section section : ROLES) {
      CommandSpec role = CommandSpec.wrapWithoutInspection(section);
      role.usageMessage()
          .description("Write an entry of " + section.key() + ".")
          .synopsisSubcommandLabel("<kind>")
          .commandListHeading("Kinds:%n")
          .sortOptions(false);
      connect.addSubcommand(roleName(section), new CommandLine(role));
      for (ConnectorType type :
          types.stream().sorted(Comparator.comparing(ConnectorType::name)).toList()) {
        if (section.takes(type)) {
          CommandSpec kind = new ConnectKind(connect.getCommand(), section, type).spec();
          kind.usageMessage().footer(ENGINE_FLAGS).abbreviateSynopsis(true).sortOptions(false);
          role.addSubcommand(kindName(type.name()), new CommandLine(kind));
        }
      }
    }
  }

  static String roleName(Section section) {
    return section.referenceKey().replace('_', '-');
  }

  static String kindName(String typeName) {
    return typeName
        .replace("Adroll", "AdRoll")
        .replaceAll("(?<=.)(?=[A-Z])", "-")
        .toLowerCase(Locale.ROOT);
  }
}
