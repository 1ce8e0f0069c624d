package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.SettingDescription;
import dev.skipprflink.config.SettingType;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.YamlEditor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The {@code connect} flag for a connector's setting.
 *
 * @param keys the way to the setting, which is longer than one key within a nested block
 */
record SettingFlag(String name, List<String> keys, SettingDescription setting) {
  /** A key that spells one of these gets the connector's kind before it. */
  private static final Set<String> TAKEN =
      Set.of(
          "pipeline",
          "name",
          "config",
          "log",
          "help",
          "workspace",
          "tenant",
          "storage-mode",
          "skippr-s3-bucket",
          "wal-storage",
          "wal-s3-bucket",
          "store-type",
          "store-name");

  static List<SettingFlag> of(ConnectorType type) {
    List<SettingFlag> flags = new ArrayList<>();
    collect(type, SettingType.Block.of(type.settings()), List.of(), flags);
    return flags;
  }

  private static void collect(
      ConnectorType type, SettingType.Block block, List<String> above, List<SettingFlag> flags) {
    for (SettingDescription setting : block.settings()) {
      List<String> keys = Stream.concat(above.stream(), Stream.of(setting.key())).toList();
      if (setting.type() instanceof SettingType.Block inner) {
        collect(type, inner, keys, flags);
      } else {
        String word = String.join("-", keys).replace('_', '-');
        String prefix = TAKEN.contains(word) ? ConnectCommand.kindName(type.name()) + "-" : "";
        flags.add(new SettingFlag("--" + prefix + word, keys, setting));
      }
    }
  }

  OptionSpec option() {
    List<String> choices =
        setting.type() == SettingType.Scalar.BOOLEAN ? List.of("true", "false") : setting.choices();
    return OptionSpec.builder(name)
        .type(repeats() ? List.class : String.class)
        .auxiliaryTypes(String.class)
        .arity("1")
        .paramLabel(label())
        .completionCandidates(choices)
        .hidden(setting.inert())
        // The parser formats a description, and would expand a variable in it.
        .description(help().replace("%", "%%").replace("${", "$${"))
        .build();
  }

  /** Puts the flag's values where they belong among a connector's fields. */
  @SuppressWarnings("unchecked") // The blocks on the way are made here.
  void put(List<String> values, Map<String, Object> fields) {
    Map<String, Object> block = fields;
    for (String key : keys.subList(0, keys.size() - 1)) {
      block = (Map<String, Object>) block.computeIfAbsent(key, absent -> new LinkedHashMap<>());
    }
    block.put(setting.key(), repeats() ? values : single(values.get(0)));
  }

  private Object single(String text) {
    try {
      return setting.type() instanceof SettingType.Scalar ? text : YamlEditor.read(text);
    } catch (SyntaxException e) {
      throw new SkipprException(name + " takes YAML or JSON: " + e.getMessage() + ".", e);
    }
  }

  private boolean repeats() {
    return setting.type() instanceof SettingType.ListOf list
        && list.element() instanceof SettingType.Scalar;
  }

  private String label() {
    if (!(setting.type() instanceof SettingType.Scalar scalar)) {
      return repeats() ? "<item>" : "<yaml>";
    }
    return switch (scalar) {
      case INT, LONG, DOUBLE -> "<number>";
      case BOOLEAN -> "true|false";
      case SECRET -> "<reference>";
      default -> "<text>";
    };
  }

  private String help() {
    StringBuilder help = new StringBuilder(setting.description());
    if (!setting.choices().isEmpty()) {
      help.append(" One of: ").append(String.join(" | ", setting.choices()));
    }
    if (setting.type() == SettingType.Scalar.SECRET) {
      help.append(" Give '${NAME}', in single quotes.");
    }
    if (repeats()) {
      help.append(" Repeat the flag for each.");
    } else if (setting.type() instanceof SettingType.Scalar) {
      setting.defaultValue().ifPresent(value -> help.append(" Default: ").append(value));
    }
    return help + (setting.required() && keys.size() == 1 ? " Required." : "");
  }
}
