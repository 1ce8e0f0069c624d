package dev.skipprflink.submitter.benchmark;

import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.submitter.run.Cluster;
import dev.skipprflink.submitter.run.Events;
import dev.skipprflink.submitter.run.PipelineSync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Loads synthetic files into a local table, all in a folder that it deletes afterwards. */
public record Benchmark(SyntheticFiles input, Cluster cluster, BooleanSupplier stop) {
  /** The input, the log and the table may each be as large. */
  private static final int COPIES = 3;

  private static final String CONFIG =
      """
      pipelines:
        benchmark: {data_source: data_sources.files, data_sink: data_sinks.lake}
      data_sources:
        files: {File: {path: in}}
      data_sinks:
        lake: {SkipprLake: {warehouse: lake}}
      """;

  /** {@code time} is that of the sync, from discovery to the table's last commit. */
  public record Result(long rows, long bytes, Duration time) {}

  public Result runIn(Path parent) {
    try {
      checkRoom(parent);
      try (ScratchFolder scratch = new ScratchFolder(parent)) {
        Path folder = scratch.path;
        long bytes = input.writeTo(Files.createDirectory(folder.resolve("in")), stop);
        Files.writeString(folder.resolve("skippr.yml"), CONFIG);
        return new Result(input.records(), bytes, load(folder));
      }
    } catch (IOException e) {
      throw IoFailures.cannot("write the benchmark's files in " + parent, e);
    }
  }

  private void checkRoom(Path parent) throws IOException {
    double needed = (double) input.records() * input.recordBytes() * COPIES;
    long free = Files.getFileStore(parent).getUsableSpace();
    if (needed > free) {
      throw new SkipprException(
          String.format(
              Locale.ROOT,
              "The benchmark may need %,.1f GB in %s, which has %,.1f GB free. Ask for fewer or smaller records, or run it on another disk.",
              needed / 1e9,
              parent,
              free / 1e9));
    }
  }

  /** With no variables, so that it touches nothing of the user's. */
  private Duration load(Path folder) {
    Connectors connectors = new Connectors();
    Pipeline pipeline =
        connectors.bind(
            ConfigLoader.load(folder, Environment.of(Map.of()), Overrides.NONE, connectors.types()),
            "benchmark",
            folder);
    AtomicReference<Events.Progress> totals = new AtomicReference<>();
    Events events =
        new Events() {
          @Override
          public void syncCompleted(Progress progress, int namespaces, boolean stopped) {
            totals.set(progress);
          }
        };
    new PipelineSync(pipeline, true, cluster, events, stop).run();
    if (stop.getAsBoolean()) {
      throw new SkipprException("The benchmark was stopped, so it has no figure.");
    } else if (totals.get().rowsWritten() != input.records()) {
      throw new SkipprException(
          "The benchmark made "
              + input.records()
              + " records, and "
              + totals.get().rowsWritten()
              + " reached the table. Please report this.");
    }
    return totals.get().elapsed();
  }
}
