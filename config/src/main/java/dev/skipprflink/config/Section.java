package dev.skipprflink.config;

import java.util.List;

/** The root sections that hold connector entries, with every type name the format has for each. */
enum Section {
  DATA_SOURCES("data_source", Role.SOURCE, ConnectorNames.SOURCES),
  DATA_SINKS("data_sink", Role.SINK, ConnectorNames.SINKS),
  DEADLETTER_SINKS("deadletter_sink", Role.SINK, ConnectorNames.SINKS),
  SCHEMA_SINKS("schema_sink", Role.SINK, ConnectorNames.SCHEMA_SINKS);

  private final String referenceKey;
  private final Role role;

  @SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
  private final List<String> typeNames;

  Section(String referenceKey, Role role, List<String> typeNames) {
    this.referenceKey = referenceKey;
    this.role = role;
    this.typeNames = typeNames;
  }

  String key() {
    return referenceKey + "s";
  }

  /** The key whose value points into this section. */
  String referenceKey() {
    return referenceKey;
  }

  List<String> typeNames() {
    return typeNames;
  }

  boolean takes(ConnectorType type) {
    return type.role() == role && (this != SCHEMA_SINKS || typeNames.contains(type.name()));
  }

  boolean linksSchemaSinks() {
    return this == DATA_SINKS || this == DEADLETTER_SINKS;
  }
}
