package dev.skipprflink.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pipeline that can run, with references, variables and defaults resolved.
 *
 * @param dataDir absolute; it may not exist yet
 * @param sink absent when the log is the dataset
 */
public record PipelineConfig(
    String name,
    String workspace,
    Path dataDir,
    StorageConfig storage,
    Connection source,
    Optional<Connection> sink,
    Optional<Connection> deadletterSink,
    Duration syncFrequency,
    long bufferThresholdBytes,
    Duration bufferThresholdAge,
    Transform transform,
    SchemaPolicy schemaPolicy,
    Optional<Double> maxDeadletterRatio,
    RowKeys rowKeys,
    boolean chaosMode) {

  /** Whether its rows or its deadletters go to standard output. */
  public boolean printsRows() {
    return Stream.concat(sink.stream(), deadletterSink.stream())
        .anyMatch(end -> end.settings().printsRows());
  }
}
