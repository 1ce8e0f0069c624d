package dev.skipprflink.config;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the references to secrets in a connector's settings. */
public final class Secrets {
  private Secrets() {}

  /** The variables that these settings refer to, at any depth. */
  public static List<String> variablesOf(ConnectorSettings settings) {
    return within(settings).map(Secret::variable).distinct().toList();
  }

  private static Stream<Secret> within(Object value) {
    if (value instanceof Secret secret) {
      return Stream.of(secret);
    } else if (value instanceof Optional<?> optional) {
      return optional.stream().flatMap(Secrets::within);
    } else if (value instanceof Collection<?> items) {
      return items.stream().flatMap(Secrets::within);
    } else if (value instanceof Map<?, ?> map) {
      return within(map.values());
    } else if (value instanceof Record) {
      return Stream.of(value.getClass().getRecordComponents())
          .flatMap(component -> within(SettingsReflection.valueOf(component, value)));
    }
    return Stream.empty();
  }
}
