package dev.skipprflink.job.connector;

import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.log.store.LogLocation;
import java.io.Serializable;
import java.time.Duration;

/**
 * A pipeline as jobs and queries see it: where it reads, where its log is, where it delivers.
 *
 * @param maxDeadletterRatio null if the config does not give it
 */
public record Pipeline(
    PipelineId id,
    LogLocation log,
    RecordSource<?> source,
    Routes routes,
    Buffer buffer,
    Decoding decoding,
    Double maxDeadletterRatio)
    implements Serializable {

  /** A table's undelivered rows are due once they reach this size in the log, or this age. */
  public record Buffer(long bytes, Duration age) implements Serializable {}

  public String name() {
    return id.name();
  }

  /** The default namespace. */
  public String rowTable() {
    return decoding.table();
  }

  public String deadletterTable() {
    return decoding.deadletterTable();
  }
}
