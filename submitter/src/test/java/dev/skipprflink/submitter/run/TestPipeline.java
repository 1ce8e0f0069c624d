package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.connector.iceberg.local.LocalCatalog;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SliceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A pipeline in a folder of its own, fed with numbered rows, on one cluster that all tests share.
 */
final class TestPipeline {
  static final LocalCluster CLUSTER = new LocalCluster(TestPipeline::flink, 4);

  private static final int BAD_LINE_EVERY = 50;

  final Path dir;
  boolean hasSink = true;
  boolean hasDeadletterSink;

  /** More keys for the pipeline, each after a comma. */
  String keys = "";

  private int fed;
  private int files;

  TestPipeline(Path dir) throws IOException {
    this.dir = dir;
    Files.createDirectories(dir.resolve("in"));
  }

  static Configuration flink() {
    Configuration flink = FlinkProfiles.local();
    flink.setString("parallelism.default", "2");
    flink.setString("execution.checkpointing.interval", "20 ms");
    flink.setString("restart-strategy.fixed-delay.delay", "10 ms");
    flink.setString("restart-strategy.exponential-delay.initial-backoff", "10 ms");
    return flink;
  }

  void feed(int fileCount) throws IOException {
    feed(fileCount, "early");
  }

  /** Adds files of numbered rows that have this field, with broken lines among them. */
  void feed(int fileCount, String field) throws IOException {
    for (int file = 0; file < fileCount; file++) {
      StringBuilder text = new StringBuilder();
      for (int row = 0; row < 2 * BAD_LINE_EVERY; row++, fed++) {
        text.append(fed % BAD_LINE_EVERY == 7 ? "{\"id\":\n" : "")
            .append("{\"id\":")
            .append(fed)
            .append(",\"")
            .append(field)
            .append("\":true}\n");
      }
      write(text.toString());
    }
  }

  void write(String text) throws IOException {
    Path hidden = Files.writeString(dir.resolve("in/.next"), text);
    Files.move(hidden, dir.resolve(String.format(Locale.ROOT, "in/%04d.jsonl", files++)));
  }

  Pipeline pipeline() {
    String sink =
        (hasSink ? ", data_sink: data_sinks.lake" : "")
            + (hasDeadletterSink ? ", deadletter_sink: deadletter_sinks.bad" : "")
            + keys;
    try {
      Files.writeString(
          dir.resolve("skippr.yml"),
          """
          pipelines:
            p: {data_source: data_sources.in, buffer_threshold_bytes: 1SINK}
          data_sources:
            in: {File: {path: in}}
          data_sinks:
            lake: {Duckdb: {warehouse: lake, table_namespace: raw}}
          deadletter_sinks:
            bad: {Duckdb: {warehouse: lake, table_namespace: bad}}
          """
              .replace("SINK", sink));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Connectors connectors = new Connectors();
    return connectors.bind(
        ConfigLoader.load(dir, Environment.of(Map.of()), Overrides.NONE, connectors.types()),
        "p",
        dir);
  }

  Events.Progress sync() {
    return sync(pipeline());
  }

  Events.Progress sync(Pipeline pipeline) {
    AtomicReference<Events.Progress> result = new AtomicReference<>();
    Events events =
        new Events() {
          @Override
          public void syncCompleted(Progress totals, int namespaces, boolean stopped) {
            result.set(totals);
          }
        };
    new PipelineSync(pipeline, true, CLUSTER, events, () -> false).run();
    return result.get();
  }

  LogState state() {
    return Log.open(DiskLogLocation.of(dir.resolve("data"), "default", "p")).state();
  }

  Table table() {
    return table("raw", "p");
  }

  Table table(String namespace, String name) {
    return new LocalCatalog(dir.resolve("lake")).loadTable(TableIdentifier.of(namespace, name));
  }

  /** The table's rows, by Iceberg's own reader. */
  List<Record> rows() throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table()).build()) {
      records.forEach(rows::add);
    }
    return rows;
  }

  /** One column of the rows that the log holds for a table. */
  List<Object> logged(String table, String column) {
    LogLocation log = pipeline().log();
    List<Object> values = new ArrayList<>();
    for (Commit commit : state().table(table).commitsAfter(0)) {
      for (Slice slice : commit.slices()) {
        try (SliceReader reader = new SliceReader(log, slice)) {
          for (Optional<RowBatch> next = reader.next(); next.isPresent(); next = reader.next()) {
            try (RowBatch batch = next.get()) {
              IntStream.range(0, batch.rowCount())
                  .forEach(row -> values.add(batch.vectors().getVector(column).getObject(row)));
            }
          }
        }
      }
    }
    return values;
  }

  boolean isDelivered() {
    TableState table = state().table("p");
    return table.totalRows() >= fed && table.commitsAfter(0).isEmpty();
  }

  void awaitIngested(RunningJob job) throws InterruptedException {
    await(() -> isIngested() || job.awaitEnd(Duration.ZERO));
    job.failure()
        .ifPresent(
            failure -> {
              throw failure;
            });
  }

  boolean isIngested() {
    return state().table("p").totalRows() >= fed;
  }

  /** Waits for a checkpoint that begins after this call. */
  static void checkpoint(JobGraph job) {
    CLUSTER.start().flink().triggerCheckpoint(job.getJobID()).join();
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10); // Each test class has a timeout.
    }
  }

  /**
   * Every row is in the table once, every broken line is one deadletter, and nothing is left over.
   */
  void assertLandedOnce() throws IOException {
    assertThat(rows().stream().map(row -> (Long) row.getField("id")).sorted())
        .containsExactlyElementsOf(LongStream.range(0, fed).boxed().toList());
    assertThat(logged("_dl_p", "id")).hasSize(fed / BAD_LINE_EVERY).doesNotHaveDuplicates();
    assertThat(pipeline().log().blobs().list("segments"))
        .containsExactlyInAnyOrderElementsOf(
            state().table("_dl_p").commitsAfter(0).stream()
                .flatMap(commit -> commit.slices().stream())
                .map(Slice::segment)
                .toList());
  }
}
