package dev.skipprflink.config;

/** Which end of a pipeline a connector serves. */
public enum Role {
  SOURCE,
  /** Serves under {@code data_sinks}, {@code deadletter_sinks} and {@code schema_sinks}. */
  SINK
}
