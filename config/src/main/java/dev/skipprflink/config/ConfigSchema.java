package dev.skipprflink.config;

import static dev.skipprflink.config.SettingSchemas.IGNORED;
import static dev.skipprflink.config.SettingSchemas.anyOf;
import static dev.skipprflink.config.SettingSchemas.block;
import static dev.skipprflink.config.SettingSchemas.closed;
import static dev.skipprflink.config.SettingSchemas.described;
import static dev.skipprflink.config.SettingSchemas.map;
import static dev.skipprflink.config.SettingSchemas.orNull;
import static dev.skipprflink.config.SettingSchemas.properties;
import static dev.skipprflink.config.SettingSchemas.reference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The JSON Schema (draft 7) of the config file, as maps and lists. It checks keys and values as the
 * loader does, but none of the rules that span several of them.
 */
public final class ConfigSchema {
  private static final String REFERENCE = "^\\$\\{[A-Za-z_][A-Za-z0-9_]*\\}$";

  private ConfigSchema() {}

  /** The keys of a pipeline. */
  public static SettingType.Block pipeline() {
    return SettingType.Block.of(PipelineSettings.class);
  }

  public static Map<String, Object> of(List<ConnectorType> connectors) {
    List<ConnectorType> sorted =
        connectors.stream().sorted(Comparator.comparing(ConnectorType::name)).toList();
    Map<String, Object> sections = map();
    sections.put(
        "skippr",
        described(
            "Settings for every pipeline.", block(SettingType.Block.of(EngineSettings.class))));
    sections.put("pipelines", byName("Pipelines by name.", block(pipeline())));
    for (Section section : Section.values()) {
      sections.put(section.key(), byName(describe(section), entry(section, sorted)));
    }
    sections.put("dbt", map("description", IGNORED));
    sections.put("vector_sources", map("description", IGNORED));

    Map<String, Object> schema =
        map("$schema", "http://json-schema.org/draft-07/schema#", "title", "skippr.yml");
    schema.putAll(closed(sections));
    schema.put("definitions", definitions(sorted));
    return schema;
  }

  private static String describe(Section section) {
    return switch (section) {
      case DATA_SOURCES -> "Entries that records come from.";
      case DATA_SINKS -> "Entries that rows go to.";
      case DEADLETTER_SINKS -> "Entries for failed records.";
      case SCHEMA_SINKS -> "Entries for table definitions.";
    };
  }

  private static Map<String, Object> definitions(List<ConnectorType> connectors) {
    Map<String, Object> definitions = map();
    definitions.put("variable", map("type", "string", "pattern", REFERENCE));
    definitions.put(
        "flag",
        anyOf(
            map("type", "boolean"),
            map("type", "integer", "minimum", 0, "maximum", 1),
            map(
                "type",
                "string",
                "pattern",
                "^(" + anyCase("true|false|yes|no|on|off|0|1") + ")$")));
    for (ConnectorType type : connectors) {
      definitions.put(
          definitionOf(type), block(SettingType.Block.of(type.settings()), EntryReader.VERSION));
    }
    return definitions;
  }

  /** Types that are not built pass, as they do in the loader, but are not offered. */
  private static Map<String, Object> entry(Section section, List<ConnectorType> connectors) {
    Map<String, Object> siblings = map(EntryReader.VERSION, map("description", IGNORED));
    if (section.linksSchemaSinks()) {
      siblings.putAll(properties(SettingType.Block.of(EntryReader.Link.class)));
    }
    Map<String, Object> keys = map();
    Map<String, Object> alone = map();
    List<String> unbuilt = new ArrayList<>(section.typeNames());
    for (ConnectorType type : connectors.stream().filter(section::takes).toList()) {
      Map<String, Object> settings = reference(definitionOf(type));
      boolean mayCopy =
          section == Section.SCHEMA_SINKS && ConnectorNames.PAIRED.contains(type.name());
      keys.put(
          type.name(),
          mayCopy ? anyOf(settings, closed(map(EntryReader.VERSION, map()))) : settings);
      List<String> allowed = new ArrayList<>(siblings.keySet());
      allowed.add(type.name());
      alone.put(type.name(), map("propertyNames", map("enum", allowed)));
      unbuilt.remove(type.name());
    }
    keys.putAll(siblings);
    Map<String, Object> entry = closed(keys);
    entry.putAll(map("type", "object", "minProperties", 1, "dependencies", alone));
    entry.put(
        "patternProperties",
        map("^(" + String.join("|", unbuilt) + ")$", map("description", "Not supported yet.")));
    return entry;
  }

  private static Map<String, Object> byName(String description, Map<String, Object> member) {
    Map<String, Object> schema = orNull(map("type", "object"));
    schema.putAll(map("propertyNames", map("pattern", "^[^.]+$"), "additionalProperties", member));
    return described(description, schema);
  }

  private static String anyCase(String pattern) {
    return Pattern.compile("[a-z]")
        .matcher(pattern)
        .replaceAll(letter -> "[$0" + letter.group().toUpperCase(Locale.ROOT) + "]");
  }

  private static String definitionOf(ConnectorType type) {
    return type.name() + (type.role() == Role.SOURCE ? "Source" : "Sink");
  }
}
