package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.ConfigSchema;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Section;
import dev.skipprflink.config.SettingDescription;
import dev.skipprflink.config.SettingType;
import dev.skipprflink.config.Variants;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the Python package's classes of settings, and their stubs, from the Java declarations. */
final class PythonClasses {
  private static final String HEADER =
      """
      # Generated from the settings' declarations by tools/regenerate.
      \"""A class for each connector, for the pipeline, and for each block inside them.\"""

      """;
  private static final String IMPORTS =
      """
      from collections.abc import Mapping, Sequence
      from dataclasses import dataclass
      from typing import Literal

      from skippr._refs import DataSinkRef, DataSourceRef, DeadletterSinkRef
      from skippr._settings import DataSink, DataSource, EnvRef, SchemaSink, Settings, Text
      """;
  private static final String DECORATOR =
      "\n\n@dataclass(frozen=True, kw_only=True, eq=False, repr=False)\n";
  private static final Set<String> KEYWORDS =
      Set.of(
          "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"
              .split(" "));

  /** The names that do not follow from the keys. */
  private static final Map<String, String> NAMES =
      Map.of(
          "PipelineTransform", "Transform",
          "TransformOps", "TransformOp",
          "TransformAggregates", "TransformAggregate",
          "TransformAggregateMeasures", "AggregateMeasure",
          "PipelineCdc", "Cdc",
          "CdcDefault", "CdcKeys",
          "CdcNamespaces", "CdcKeys");

  private record Field(SettingDescription setting, String type, boolean required) {
    String name() {
      return KEYWORDS.contains(setting.key()) ? setting.key() + "_" : setting.key();
    }

    String declaration() {
      return "    " + name() + ": " + type + (required ? "\n" : " | None = None\n");
    }

    String description() {
      String text =
          type.endsWith("Ref") && !type.equals("EnvRef")
              ? setting
                  .description()
                  .replaceAll(", as \\w+\\.<name>", ", as the Config returned it")
              : setting.description();
      return escaped(
          (setting.inert() ? "No effect. " : "")
              + text
              + setting
                  .defaultValue()
                  .filter(value -> setting.type() instanceof SettingType.Scalar)
                  .map(value -> " Default: " + value)
                  .orElse(""));
    }
  }

  /** {@code constants} are lines for the class's body that only the runtime needs. */
  private record PythonClass(
      String base, String summary, List<String> constants, List<Field> fields) {}

  /** Each after those that it names. */
  private final Map<String, PythonClass> classes = new LinkedHashMap<>();

  PythonClasses(List<ConnectorType> types) {
    for (Section section : ConnectCommand.ROLES) {
      String role = pascal(section.referenceKey());
      for (ConnectorType type :
          types.stream()
              .filter(section::takes)
              .sorted(Comparator.comparing(ConnectorType::name))
              .toList()) {
        // A schema sink shares its blocks with the sink, whose settings it must equal.
        String owner = (type.role() == Role.SOURCE ? "DataSource" : "DataSink") + type.name();
        classes.put(
            role + type.name(),
            new PythonClass(
                role,
                "An entry of type " + type.name() + " under " + section.key() + ".",
                List.of("_type = " + quoted(type.name())),
                fields(owner, SettingType.Block.of(type.settings()))));
      }
    }
    List<Field> keys =
        fields("Pipeline", ConfigSchema.pipeline()).stream().map(PythonClasses::withRef).toList();
    classes.put(
        "Pipeline",
        new PythonClass("Settings", "A source, and where and how its rows land.", List.of(), keys));
  }

  String module() {
    StringBuilder text =
        new StringBuilder(HEADER + "from __future__ import annotations\n\n" + IMPORTS + exports());
    classes.forEach(
        (name, each) -> {
          text.append(heading(name, each)).append("\n\n    Args:\n");
          each.fields()
              .forEach(
                  field ->
                      text.append("        ")
                          .append(field.name())
                          .append(": ")
                          .append(field.description())
                          .append('\n'));
          if (each.fields().isEmpty()) {
            text.setLength(text.length() - "\n\n    Args:\n".length());
          }
          text.append(each.fields().isEmpty() ? "" : "    ").append("\"\"\"\n\n");
          Stream.concat(each.constants().stream(), rules(each.fields()))
              .forEach(line -> text.append("    ").append(line).append('\n'));
          each.fields().forEach(field -> text.append(field.declaration()));
        });
    return text.toString();
  }

  String stub() {
    StringBuilder text = new StringBuilder(HEADER + IMPORTS + exports());
    classes.forEach(
        (name, each) -> {
          text.append(heading(name, each)).append("\"\"\"\n");
          each.fields()
              .forEach(
                  field ->
                      text.append('\n')
                          .append(field.declaration())
                          .append("    \"\"\"")
                          .append(field.description())
                          .append("\"\"\"\n"));
        });
    return text.toString();
  }

  private String exports() {
    return classes.keySet().stream()
        .sorted()
        .map(name -> "    " + quoted(name) + ",\n")
        .collect(Collectors.joining("", "\n__all__ = [\n", "]\n"));
  }

  private static String heading(String name, PythonClass each) {
    return DECORATOR
        + "class "
        + name
        + "("
        + each.base()
        + "):\n    \"\"\""
        + escaped(each.summary());
  }

  /** What the base class checks and hides without asking the engine. */
  private static Stream<String> rules(List<Field> fields) {
    return Stream.of(
            rule(
                "_choices",
                fields,
                field -> !field.setting().choices().isEmpty(),
                field -> "(" + quoted(field.name()) + ", (" + choices(field.setting()) + ",))"),
            rule(
                "_secrets",
                fields,
                field -> field.setting().type() == SettingType.Scalar.SECRET,
                field -> quoted(field.name())),
            rule(
                "_hidden",
                fields,
                field -> innermost(field.setting().type()) == SettingType.Scalar.TEXT_OR_SECRET,
                field -> quoted(field.name())))
        .flatMap(Optional::stream);
  }

  private static Optional<String> rule(
      String name, List<Field> fields, Predicate<Field> applies, Function<Field, String> item) {
    return fields.stream()
        .filter(applies)
        .map(item)
        .reduce((left, right) -> left + ", " + right)
        .map(items -> name + " = (" + items + ",)");
  }

  private List<Field> fields(String owner, SettingType.Block block) {
    return block.settings().stream()
        .map(
            setting -> new Field(setting, type(owner, setting, setting.type()), setting.required()))
        .toList();
  }

  private static Field withRef(Field field) {
    String key = field.setting().key();
    return Stream.of(Section.values()).anyMatch(section -> section.referenceKey().equals(key))
        ? new Field(
            field.setting(), pascal(key) + "Ref", key.equals(Section.DATA_SOURCES.referenceKey()))
        : field;
  }

  private String type(String owner, SettingDescription setting, SettingType type) {
    if (type instanceof SettingType.ListOf list) {
      // A str would pass for a Sequence[str].
      return list.element() instanceof SettingType.Block
          ? "Sequence[" + type(owner, setting, list.element()) + "]"
          : "list[" + type(owner, setting, list.element()).replace("Text", "str") + "]";
    } else if (type instanceof SettingType.MapOf map) {
      return "Mapping[str, " + type(owner, setting, map.value()) + "]";
    } else if (type instanceof SettingType.Block block) {
      return declare(owner, setting, block);
    } else if (!setting.choices().isEmpty()) {
      return "Literal[" + choices(setting) + "]";
    }
    return switch ((SettingType.Scalar) type) {
      case TEXT, TEXT_OR_SECRET -> "Text";
      case INT, LONG -> "int";
      case DOUBLE -> "float";
      case BOOLEAN -> "bool";
      case SECRET -> "EnvRef";
    };
  }

  /** Declares the block's class, or one for each variant, and returns their type. */
  private String declare(String owner, SettingDescription setting, SettingType.Block block) {
    Variants variants = block.recordClass().getAnnotation(Variants.class);
    if (variants == null) {
      String name =
          NAMES.getOrDefault(owner + pascal(setting.key()), owner + pascal(setting.key()));
      classes.putIfAbsent(
          name, new PythonClass("Settings", setting.description(), List.of(), fields(name, block)));
      return name;
    }
    List<String> names = new ArrayList<>();
    for (String choice : block.settings().get(block.keys().indexOf(variants.key())).choices()) {
      String name = owner + variants.name() + pascal(choice);
      List<Field> own = new ArrayList<>();
      for (Variants.Keys keys : variants.value()) {
        for (Field field : keys.choice().equals(choice) ? fields(name, block) : List.<Field>of()) {
          boolean required = List.of(keys.required()).contains(field.setting().key());
          if (required || List.of(keys.optional()).contains(field.setting().key())) {
            own.add(new Field(field.setting(), field.type(), required));
          }
        }
      }
      classes.putIfAbsent(
          name,
          new PythonClass(
              "Settings",
              "The " + setting.key() + " whose " + variants.key() + " is " + choice + ".",
              List.of("_variant = (" + quoted(variants.key()) + ", " + quoted(choice) + ")"),
              own));
      names.add(name);
    }
    return String.join(" | ", names);
  }

  private static SettingType innermost(SettingType type) {
    if (type instanceof SettingType.ListOf list) {
      return innermost(list.element());
    }
    return type instanceof SettingType.MapOf map ? innermost(map.value()) : type;
  }

  private static String choices(SettingDescription setting) {
    return setting.choices().stream().map(PythonClasses::quoted).collect(Collectors.joining(", "));
  }

  private static String pascal(String key) {
    return Pattern.compile("(?:^|_)(.)")
        .matcher(key)
        .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
  }

  private static String quoted(String text) {
    return '"' + escaped(text) + '"';
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("\"", "\\\"");
  }
}
