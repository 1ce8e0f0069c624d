package dev.skipprflink.job.connector;

import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.TableNames;
import java.io.Serializable;
import java.time.Duration;

/** A pipeline as jobs and queries see it: where it reads, where its log is, where it delivers. */
public record Pipeline(
    PipelineId id, LogLocation log, RecordSource<?> source, Routes routes, Buffer buffer)
    implements Serializable {

  /** A table's undelivered rows are due once they reach this size in the log, or this age. */
  public record Buffer(long bytes, Duration age) implements Serializable {}

  public String name() {
    return id.name();
  }

  public String rowTable() {
    return TableNames.rows(name());
  }

  public String deadletterTable() {
    return TableNames.deadletters(name());
  }
}
