package dev.skipprflink.config;

import java.nio.file.Path;
import java.util.Optional;

/** The global command-line flags that bear on the configuration. */
public record Overrides(
    Optional<Path> configFile,
    Optional<String> walStorage,
    Optional<String> walS3Bucket,
    Optional<String> storeType,
    Optional<String> storeName) {

  public static final Overrides NONE =
      new Overrides(
          Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  public Overrides withConfigFile(Path file) {
    return new Overrides(Optional.of(file), walStorage, walS3Bucket, storeType, storeName);
  }
}
