package dev.skipprflink.config;

import java.util.List;
import java.util.Optional;

/**
 * All that a {@link Setting} and its component declare. Validation and binding read only this.
 *
 * @param optional whether the component is an {@code Optional} of the type
 */
public record SettingDescription(
    String key,
    SettingType type,
    String description,
    boolean optional,
    Optional<String> defaultValue,
    List<String> choices,
    boolean inert,
    Optional<String> variable,
    long min,
    long max) {

  public boolean required() {
    return !optional && defaultValue.isEmpty();
  }
}
