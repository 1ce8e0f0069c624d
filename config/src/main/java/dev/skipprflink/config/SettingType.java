package dev.skipprflink.config;

import java.util.ArrayList;
import java.util.List;

/** The type of a setting's value. */
public sealed interface SettingType {
  /** A single value. */
  enum Scalar implements SettingType {
    TEXT,
    INT,
    LONG,
    DOUBLE,
    BOOLEAN,
    SECRET,
    /** Written like TEXT, but a reference is not expanded: see {@link TextOrSecret}. */
    TEXT_OR_SECRET
  }

  record ListOf(SettingType element) implements SettingType {}

  /** A map whose keys the user chooses. */
  record MapOf(SettingType value) implements SettingType {}

  /** A map with declared keys, in the order of the record's components. */
  record Block(Class<?> recordClass, List<SettingDescription> settings) implements SettingType {
    /** Describes a record of {@link Setting}s. A wrongly declared one is a bug, and fails here. */
    public static Block of(Class<?> recordClass) {
      return SettingsReflection.describe(recordClass);
    }

    public List<String> keys() {
      List<String> keys = new ArrayList<>();
      for (SettingDescription setting : settings) {
        keys.add(setting.key());
      }
      return keys;
    }
  }
}
