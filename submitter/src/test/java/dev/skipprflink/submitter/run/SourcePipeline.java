package dev.skipprflink.submitter.run;

import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.job.connector.Connectors;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.log.LogState;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.util.InstantiationUtil;

/** A pipeline with any source and no sink, so that the log holds all its rows. */
final class SourcePipeline {
  final Pipeline pipeline;
  private final TestPipeline folder;
  private final AtomicBoolean stop = new AtomicBoolean();

  /** {@code source} is the entry in flow style, and {@code dotEnv} the text of {@code .env}. */
  SourcePipeline(Path dir, String source, String dotEnv) throws IOException {
    folder = new TestPipeline(dir);
    Files.writeString(dir.resolve(".env"), dotEnv);
    Files.writeString(
        dir.resolve("skippr.yml"),
        "pipelines: {p: {data_source: data_sources.in}}\ndata_sources: {in: {" + source + "}}\n");
    Connectors connectors = new Connectors();
    pipeline =
        connectors.bind(
            ConfigLoader.load(dir, Environment.of(Map.of()), Overrides.NONE, connectors.types()),
            "p",
            dir);
    Faults.plan(null, Faults.Reach.TASK);
  }

  /** Starts a sync, in which {@link Faults} strike. */
  CompletableFuture<Void> sync(boolean once) {
    stop.set(false);
    PipelineSync sync =
        new PipelineSync(
            Faults.wrap(pipeline), once, TestPipeline.CLUSTER, new Events() {}, stop::get);
    return CompletableFuture.runAsync(
        sync::run, task -> DaemonThreads.named("sync").newThread(task).start());
  }

  void stop(CompletableFuture<Void> sync) {
    stop.set(true);
    sync.join();
  }

  void awaitRows(CompletableFuture<Void> sync, long rows) throws InterruptedException {
    TestPipeline.await(
        () -> sync.isDone() || state().table(pipeline.rowTable()).totalRows() >= rows);
    sync.getNow(null);
  }

  LogState state() {
    return folder.state();
  }

  List<Object> ids() {
    return folder.logged(pipeline.rowTable(), "id");
  }

  List<String> deadletters(String column) {
    return folder.logged("_dl_p", column).stream().map(String::valueOf).toList();
  }

  /** Rows with the ids from {@code from} up to, but without, {@code to}. */
  static String rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(id -> "{\"id\":" + id + "}\n")
        .collect(Collectors.joining());
  }

  static List<Object> ids(long from, long to) {
    return LongStream.range(from, to).<Object>mapToObj(id -> id).toList();
  }

  /** The bytes that a cluster would be sent, as text. */
  String jobGraph() throws IOException {
    return new String(
        InstantiationUtil.serializeObject(
            IngestJob.graph(pipeline, state().epoch().run().next(), true, TestPipeline.flink())),
        StandardCharsets.ISO_8859_1);
  }
}
