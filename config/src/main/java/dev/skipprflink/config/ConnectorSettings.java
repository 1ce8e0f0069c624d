package dev.skipprflink.config;

import java.util.Optional;

/** A connector's block in the config file: a record whose components are {@link Setting}s. */
public interface ConnectorSettings extends CheckedSettings {
  /** Names what a sink writes to, if no other sink entry may write there too. */
  default Optional<String> exclusiveTarget() {
    return Optional.empty();
  }

  /** Names a valid setting that is not built yet, as a noun: {@code "an s3:// warehouse"}. */
  default Optional<String> unsupported() {
    return Optional.empty();
  }
}
