package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.delivery.PipelineReset;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.SupersededException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class PipelineSyncIT {
  @TempDir Path dir;
  private TestPipeline test;

  @BeforeEach
  void create() throws IOException {
    test = new TestPipeline(dir);
  }

  @Test
  void aSecondRunReadsNothingAndWritesNothing() throws IOException {
    test.feed(3);
    Events.Progress first = test.sync();
    EntryRef head = test.state().head();
    long snapshot = test.table().currentSnapshot().snapshotId();

    assertThat(List.of(first.rowsRead(), first.rowsWritten(), first.deadletters()))
        .containsExactly(300L, 300L, 6L);
    assertThat(test.sync().rowsWritten()).isZero();
    assertThat(test.state().head()).isEqualTo(head);
    assertThat(test.table().currentSnapshot().snapshotId()).isEqualTo(snapshot);
    test.assertLandedOnce();
  }

  @Test
  void withNoSinkTheLogIsTheDatasetAndASinkAddedLaterReceivesAllOfIt() throws IOException {
    test.hasSink = false;
    test.feed(2);
    test.sync();
    test.feed(2, "late");
    test.sync();
    assertThat(test.logged("p", "id")).hasSize(400).doesNotHaveDuplicates();

    test.hasSink = true;
    assertThat(test.sync().rowsWritten()).isEqualTo(400);
    test.assertLandedOnce();
  }

  @Test
  void aLostDataDirectoryStopsTheRunUntilAResetStartsOverWithTheTablesColumns() throws IOException {
    test.write("{\"n\":1}\n");
    test.sync();
    test.write("{\"n\":1.5}\n");
    test.sync();
    FileUtils.deleteDirectory(dir.resolve("data").toFile());

    assertThatThrownBy(test::sync)
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("another log", "RESET PIPELINE p");
    assertThat(test.state().positions()).isEmpty();

    PipelineReset.reset(test.pipeline());
    test.sync();
    assertThat(rows())
        .containsExactlyInAnyOrder(
            "Record(1, null)", "Record(1, null)", "Record(null, 1.5)", "Record(null, 1.5)");
    assertThat(test.sync().rowsWritten()).isZero();
  }

  @Test
  void aRestoredBackupStopsTheRun() throws IOException {
    test.feed(1);
    test.sync();
    FileUtils.copy(flinkPath("data"), flinkPath("backup"), false);
    test.feed(1);
    test.sync();
    FileUtils.deleteDirectory(dir.resolve("data").toFile());
    Files.move(dir.resolve("backup"), dir.resolve("data"));

    assertThatThrownBy(test::sync)
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("older copy", "RESET PIPELINE p");
    assertThat(test.rows()).hasSize(200);
  }

  @Test
  void aDroppedTableStopsTheRunUntilAResetFillsItAgain() throws IOException {
    test.feed(2);
    test.sync();
    FileUtils.deleteDirectory(dir.resolve("lake").toFile());

    assertThatThrownBy(test::sync)
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("was dropped");
    PipelineReset.reset(test.pipeline());
    test.sync();
    test.assertLandedOnce();
  }

  @Test
  void aRunThatIsTakenOverFailsWithoutRestartingAndDoublesNothing() throws Exception {
    test.feed(2);
    PipelineSync old =
        new PipelineSync(
            test.pipeline(), false, TestPipeline.CLUSTER, new Events() {}, () -> false);
    CompletableFuture<Void> running = CompletableFuture.runAsync(old::run);
    TestPipeline.await(() -> running.isDone() || test.isIngested());
    test.feed(20);

    test.sync();

    assertThatThrownBy(running::join)
        .cause()
        .isInstanceOf(SupersededException.class)
        .hasMessageContaining("a newer run");
    test.sync();
    test.assertLandedOnce();
  }

  @Test
  void aRunThatIsTakenOverLeavesItsDeliveryToTheRunThatGoesOn() throws Exception {
    test.feed(1);
    Faults.planOutage(Faults.Step.BEFORE_TABLE_COMMITTED);
    PipelineSync old =
        new PipelineSync(
            Faults.wrap(test.pipeline()),
            false,
            TestPipeline.CLUSTER,
            new Events() {},
            () -> false);
    CompletableFuture<Void> running = CompletableFuture.runAsync(old::run);
    TestPipeline.await(() -> running.isDone() || Faults.hasStruck());

    Log successor = Log.open(test.pipeline().log());
    successor.startEpoch(successor.nextRun());
    test.feed(1);

    assertThatThrownBy(running::join).cause().isInstanceOf(SupersededException.class);
    test.sync();
    test.assertLandedOnce();
  }

  @Test
  void aRunWhoseWorkerDiesFailsInsteadOfWaiting() throws Exception {
    test.feed(1);
    try (LocalCluster cluster = new LocalCluster(TestPipeline::flink, 2)) {
      PipelineSync sync =
          new PipelineSync(test.pipeline(), false, cluster, new Events() {}, () -> false);
      CompletableFuture<Void> running = CompletableFuture.runAsync(sync::run);
      TestPipeline.await(() -> running.isDone() || test.isDelivered());
      cluster.start().flink().terminateTaskManager(0).join();

      assertThatThrownBy(running::join).cause().hasMessageContaining("worker ended");
    }
  }

  @Test
  void aCheckpointCompletesOnlyIfItsEntryWasAppended() throws Exception {
    test.write("{\"id\":1}\n".repeat(100_000)); // More than a batch, so a segment appears.
    Configuration flink = TestPipeline.flink();
    flink.setString("execution.checkpointing.interval", "1 h");

    Pipeline pipeline = Faults.wrap(test.pipeline());
    Faults.plan(Faults.Step.BEFORE_ENTRY_APPENDED, Faults.Reach.RUN);
    JobGraph graph = IngestJob.graph(pipeline, Log.open(pipeline.log()).nextRun(), false, flink);
    try (RunningJob job = TestPipeline.CLUSTER.submit(graph)) {
      TestPipeline.await(
          () ->
              Files.exists(dir.resolve("data/default/p/segments")) || job.awaitEnd(Duration.ZERO));

      assertThatThrownBy(() -> TestPipeline.checkpoint(graph))
          .hasMessageContaining("CheckpointException");
      assertThat(Faults.hasStruck()).isTrue();
    }
  }

  @Test
  void deadlettersGoToTheirOwnSinkIfThereIsOne() throws IOException {
    test.hasDeadletterSink = true;
    test.feed(1);
    test.sync();

    assertThat(test.table("bad", "_dl_p").currentSnapshot().summary())
        .containsEntry("total-records", "2");
    assertThat(test.pipeline().log().blobs().list("segments"))
        .as("the open deadletters")
        .hasSize(1);
  }

  @Test
  void anIdleRunAppendsNothingThoughItsCheckpointsComplete() throws Exception {
    test.feed(1);
    Pipeline pipeline = test.pipeline();
    JobGraph graph =
        IngestJob.graph(pipeline, Log.open(pipeline.log()).nextRun(), false, TestPipeline.flink());
    try (RunningJob job = TestPipeline.CLUSTER.submit(graph)) {
      test.awaitIngested(job);
      EntryRef head = test.state().head();
      TestPipeline.checkpoint(graph);
      TestPipeline.checkpoint(graph);
      assertThat(test.state().head()).isEqualTo(head);
      assertThat(job.failure()).isEmpty();
    }
  }

  @Test
  void namesThatCollideKeepTheirValuesInStableColumns() throws IOException {
    syncEach(
        "{\"Ref\":1,\"ref\":2,\"a-b\":3,\"a b\":4}", "{\"a b\":8,\"a-b\":7,\"ref\":6,\"Ref\":5}");

    assertThat(columns()).containsExactly("Ref", "ref_2", "a-b", "a b");
    assertThat(rows()).containsExactlyInAnyOrder("Record(1, 2, 3, 4)", "Record(5, 6, 7, 8)");
  }

  @Test
  void emptyRecordsAndArraysLandOnceAColumnIsKnown() throws IOException {
    syncEach("{\"m\":{},\"l\":[]}", "{\"m\":{\"x\":1},\"l\":[2]}");

    assertThat(rows()).containsExactlyInAnyOrder("Record(null, null)", "Record(Record(1), [2])");
  }

  @Test
  void aFieldFirstSeenDeepInAListIsAdded() throws IOException {
    syncEach("{\"l\":[{\"a\":1}]}", "{\"l\":[{\"a\":2,\"b\":3}]}");

    assertThat(rows())
        .containsExactlyInAnyOrder("Record([Record(1, null)])", "Record([Record(2, 3)])");
  }

  @Test
  void laterNumbersAreNeverRounded() throws IOException {
    String wide = "{\"n\":1234567890123456789012345}";
    syncEach("{\"n\":3}", "{\"n\":3.5}\n{\"n\":9007199254740993}\n" + wide);

    assertThat(columns()).containsExactly("n", "n_double");
    assertThat(rows())
        .containsExactlyInAnyOrder(
            "Record(3, null)", "Record(null, 3.5)", "Record(9007199254740993, null)");
    assertThat(test.logged("_dl_p", "record")).singleElement().hasToString(wide);
  }

  @Test
  void aDeadletterKeepsTheLineItsPlaceAndTheReason() throws IOException {
    syncEach("{\"id\":1}\n{\"id\":\n{\"id\":2}");

    assertThat(rows()).containsExactly("Record(1)", "Record(2)");
    assertThat(
            Stream.of("record", "offset_pos", "failure_code", "offset_key")
                .map(column -> test.logged("_dl_p", column).toString()))
        .containsExactly("[{\"id\":]", "[9]", "[INVALID_JSON]", "[0000.jsonl]");
  }

  private void syncEach(String... files) throws IOException {
    for (String lines : files) {
      test.write(lines + "\n");
      test.sync();
    }
  }

  private List<String> rows() throws IOException {
    return test.rows().stream().map(Record::toString).toList();
  }

  private List<String> columns() {
    return test.table().schema().columns().stream().map(Types.NestedField::name).toList();
  }

  private org.apache.flink.core.fs.Path flinkPath(String name) {
    return new org.apache.flink.core.fs.Path(dir.resolve(name).toUri());
  }
}
