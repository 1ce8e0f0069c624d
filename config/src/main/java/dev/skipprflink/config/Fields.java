package dev.skipprflink.config;

import dev.skipprflink.config.document.Bare;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives a caller's values the types and order in which a settings record declares them. */
final class Fields {
  private Fields() {}

  /** What does not fit is passed on as it is, for validation to report. */
  static Map<String, Object> typed(SettingType.Block block, Map<?, ?> given) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (SettingDescription setting : block.settings()) {
      if (given.get(setting.key()) != null) {
        fields.put(setting.key(), typed(setting.type(), given.get(setting.key())));
      }
    }
    given.forEach(
        (key, value) -> {
          if (value != null) {
            fields.putIfAbsent(key.toString(), typed(SettingType.Scalar.TEXT, value));
          }
        });
    return fields;
  }

  private static Object typed(SettingType type, Object value) {
    if (value == null || value.equals(Bare.NULL)) {
      return Bare.NULL;
    }
    if (value instanceof Map<?, ?> map) {
      if (type instanceof SettingType.Block block) {
        return typed(block, map);
      }
      SettingType inner = type instanceof SettingType.MapOf of ? of.value() : type;
      Map<String, Object> members = new LinkedHashMap<>();
      map.forEach((key, member) -> members.put(key.toString(), typed(inner, member)));
      return members;
    }
    if (value instanceof List<?> list) {
      SettingType inner = type instanceof SettingType.ListOf of ? of.element() : type;
      return list.stream().map(item -> typed(inner, item)).toList();
    }
    String text = value instanceof Bare bare ? bare.text() : value.toString();
    Optional<?> bare =
        type instanceof SettingType.Scalar scalar ? bare(scalar, text) : Optional.empty();
    return bare.isPresent() ? new Bare(bare.get().toString()) : text;
  }

  private static Optional<?> bare(SettingType.Scalar type, String text) {
    return switch (type) {
      case BOOLEAN -> Scalars.bool(text);
      case INT, LONG -> Scalars.whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
      case DOUBLE ->
          Scalars.decimal(text, -Double.MAX_VALUE, Double.MAX_VALUE)
              .map(number -> BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
      default -> Optional.empty();
    };
  }
}
