package dev.skipprflink.config;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The JSON Schema (draft 7) of the config file, as maps and lists. It checks keys and values as the
 * loader does, but none of the rules that span several of them.
 */
public final class ConfigSchema {
  private static final String REFERENCE = "^\\$\\{[A-Za-z_][A-Za-z0-9_]*\\}$";
  private static final String IGNORED = "Accepted and ignored.";

  private ConfigSchema() {}

  public static Map<String, Object> of(List<ConnectorType> connectors) {
    List<ConnectorType> sorted =
        connectors.stream().sorted(Comparator.comparing(ConnectorType::name)).toList();
    Map<String, Object> sections = map();
    sections.put(
        "skippr",
        described(
            "Settings for every pipeline.", block(SettingType.Block.of(EngineSettings.class))));
    sections.put(
        "pipelines",
        byName("Pipelines by name.", block(SettingType.Block.of(PipelineSettings.class))));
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

  private static Map<String, Object> block(SettingType.Block block, String... ignoredKeys) {
    Map<String, Object> keys = properties(block);
    for (String key : ignoredKeys) {
      keys.putIfAbsent(key, map("description", IGNORED));
    }
    Map<String, Object> schema = closed(keys);
    List<String> required =
        block.settings().stream()
            .filter(SettingDescription::required)
            .map(SettingDescription::key)
            .toList();
    if (!required.isEmpty()) {
      schema.putAll(map("type", "object", "required", required));
    }
    return schema;
  }

  private static Map<String, Object> properties(SettingType.Block block) {
    Map<String, Object> properties = map();
    for (SettingDescription setting : block.settings()) {
      Map<String, Object> value = value(setting.type(), setting);
      Map<String, Object> property =
          described(
              (setting.inert() ? "No effect. " : "")
                  + setting.description()
                  + setting.variable().map(name -> " Variable: " + name + ".").orElse(""),
              setting.required() ? value : orNull(value));
      if (setting.type() instanceof SettingType.Scalar scalar) {
        setting.defaultValue().ifPresent(text -> property.put("default", typed(scalar, text)));
      }
      properties.put(setting.key(), property);
    }
    return properties;
  }

  private static Map<String, Object> value(SettingType type, SettingDescription setting) {
    if (type instanceof SettingType.Block block) {
      return block(block);
    }
    if (type instanceof SettingType.ListOf list) {
      return map("type", "array", "items", value(list.element(), setting));
    }
    if (type instanceof SettingType.MapOf of) {
      return map("type", "object", "additionalProperties", value(of.value(), setting));
    }
    return switch ((SettingType.Scalar) type) {
      case SECRET -> anyOf(reference("variable"));
      case BOOLEAN -> anyOf(reference("flag"));
      case INT, LONG -> number("integer", "^[+-]?[0-9][0-9_]*$", setting);
      case DOUBLE -> number("number", "^[+-]?[0-9.]+([eE][+-]?[0-9]+)?$", setting);
      default ->
          setting.choices().isEmpty()
              ? map("type", List.of("string", "number", "boolean"))
              : anyOf(map("enum", setting.choices()), reference("variable"));
    };
  }

  private static Map<String, Object> number(
      String type, String asText, SettingDescription setting) {
    Map<String, Object> number = map("type", List.of(type, "string"), "pattern", asText);
    if (setting.min() != Long.MIN_VALUE) {
      number.put("minimum", setting.min());
    }
    if (setting.max() != Long.MAX_VALUE) {
      number.put("maximum", setting.max());
    }
    return number;
  }

  private static Object typed(SettingType.Scalar type, String text) {
    return switch (type) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INT, LONG, DOUBLE -> new BigDecimal(text);
      default -> text;
    };
  }

  /** A key with no value counts as not given. */
  private static Map<String, Object> orNull(Map<String, Object> schema) {
    boolean union = schema.containsKey("anyOf");
    Object given = schema.get(union ? "anyOf" : "type");
    Set<Object> allowed =
        new LinkedHashSet<>(given instanceof List<?> list ? list : List.of(given));
    allowed.add(union ? map("type", "null") : "null");
    schema.put(union ? "anyOf" : "type", List.copyOf(allowed));
    return schema;
  }

  private static Map<String, Object> byName(String description, Map<String, Object> member) {
    Map<String, Object> schema = orNull(map("type", "object"));
    schema.putAll(map("propertyNames", map("pattern", "^[^.]+$"), "additionalProperties", member));
    return described(description, schema);
  }

  private static Map<String, Object> closed(Map<String, Object> properties) {
    return orNull(map("type", "object", "properties", properties, "additionalProperties", false));
  }

  private static Map<String, Object> described(String description, Map<String, Object> schema) {
    Map<String, Object> described = map("description", description);
    described.putAll(schema);
    return described;
  }

  private static String anyCase(String pattern) {
    return Pattern.compile("[a-z]")
        .matcher(pattern)
        .replaceAll(letter -> "[$0" + letter.group().toUpperCase(Locale.ROOT) + "]");
  }

  private static String definitionOf(ConnectorType type) {
    return type.name() + (type.role() == Role.SOURCE ? "Source" : "Sink");
  }

  private static Map<String, Object> reference(String definition) {
    return map("$ref", "#/definitions/" + definition);
  }

  private static Map<String, Object> anyOf(Object... schemas) {
    return map("anyOf", List.of(schemas));
  }

  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
