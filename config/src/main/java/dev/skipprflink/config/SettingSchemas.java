package dev.skipprflink.config;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JSON Schema of a record of settings, and the pieces that it is built from. */
final class SettingSchemas {
  static final String IGNORED = "Accepted and ignored.";

  private SettingSchemas() {}

  static Map<String, Object> block(SettingType.Block block, String... ignoredKeys) {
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

  static Map<String, Object> properties(SettingType.Block block) {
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
  static Map<String, Object> orNull(Map<String, Object> schema) {
    boolean union = schema.containsKey("anyOf");
    Object given = schema.get(union ? "anyOf" : "type");
    Set<Object> allowed =
        new LinkedHashSet<>(given instanceof List<?> list ? list : List.of(given));
    allowed.add(union ? map("type", "null") : "null");
    schema.put(union ? "anyOf" : "type", List.copyOf(allowed));
    return schema;
  }

  static Map<String, Object> closed(Map<String, Object> properties) {
    return orNull(map("type", "object", "properties", properties, "additionalProperties", false));
  }

  static Map<String, Object> described(String description, Map<String, Object> schema) {
    Map<String, Object> described = map("description", description);
    described.putAll(schema);
    return described;
  }

  static Map<String, Object> reference(String definition) {
    return map("$ref", "#/definitions/" + definition);
  }

  static Map<String, Object> anyOf(Object... schemas) {
    return map("anyOf", List.of(schemas));
  }

  static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
