package dev.skipprflink.config;

import java.nio.file.Path;
import java.util.List;

/** Finds, parses and validates the configuration. */
public final class ConfigLoader {
  private ConfigLoader() {}

  /** Loads the configuration, or throws a {@link ConfigException} that lists every problem. */
  @SuppressWarnings("DoNotCallSuggester")
  public static Config load(
      Path workingDirectory, Environment shell, Overrides flags, List<ConnectorType> connectors) {
    throw new SkipprException("Loading a configuration is not supported yet.");
  }
}
