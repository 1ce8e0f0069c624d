package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each step of the protocol, and recovers in each of the three ways. */
@Timeout(90)
class ProtocolFaultsIT {
  @TempDir Path dir;
  private TestPipeline test;

  @BeforeEach
  void feed() throws IOException {
    test = new TestPipeline(dir);
    test.feed(6);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*ALTERATION.*")
  void aTaskFailoverLosesAndDoublesNothing(Faults.Step step) throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    Faults.plan(null, Faults.Reach.TASK);
    PipelineSync sync =
        new PipelineSync(
            Faults.wrap(test.pipeline()), false, TestPipeline.CLUSTER, new Events() {}, stop::get);
    CompletableFuture<Void> running = CompletableFuture.runAsync(sync::run);
    try {
      // The failure comes in the middle of a run: after checkpoints and commits, and before more.
      TestPipeline.await(() -> running.isDone() || test.isDelivered());
      Faults.plan(step, Faults.Reach.TASK);

      test.feed(6, "late");
      TestPipeline.await(() -> running.isDone() || (Faults.hasStruck() && test.isDelivered()));
    } finally {
      stop.set(true);
      running.join();
    }

    assertThat(Faults.hasStruck()).isTrue();
    assertThat(test.state().epoch().run().number()).isEqualTo(1);
    test.assertLandedOnce();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*ALTERATION.*")
  void aFreshRunAfterADeathLosesAndDoublesNothing(Faults.Step step) throws IOException {
    die(step);

    test.sync();
    test.assertLandedOnce();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*ALTERATION.*")
  void aRestoreFromAnOlderCheckpointLosesAndDoublesNothing(Faults.Step step) throws Exception {
    String checkpoint = checkpointOfARunThatIsThenCancelled();
    test.feed(6, "late");
    die(step);
    test.feed(2);

    Pipeline pipeline = test.pipeline();
    JobGraph restored =
        IngestJob.graph(pipeline, Log.open(pipeline.log()).nextRun(), true, TestPipeline.flink());
    restored.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(checkpoint));
    try (RunningJob job = TestPipeline.CLUSTER.submit(restored)) {
      TestPipeline.await(() -> job.awaitEnd(Duration.ZERO));
      assertThat(job.failure()).isEmpty();
    }

    assertThat(test.sync().rowsRead()).as("the restored job left nothing unread").isZero();
    test.assertLandedOnce();
  }

  private void die(Faults.Step step) {
    Faults.plan(step, Faults.Reach.RUN);
    assertThatThrownBy(() -> test.sync(Faults.wrap(test.pipeline())))
        .hasMessageContaining("injected");
  }

  private String checkpointOfARunThatIsThenCancelled() throws Exception {
    Pipeline pipeline = test.pipeline();
    Configuration flink = TestPipeline.flink();
    flink.setString("execution.checkpointing.dir", dir.resolve("checkpoints").toUri().toString());
    flink.setString(
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    JobGraph graph = IngestJob.graph(pipeline, Log.open(pipeline.log()).nextRun(), false, flink);
    try (RunningJob job = TestPipeline.CLUSTER.submit(graph)) {
      test.awaitIngested(job);
      TestPipeline.checkpoint(graph);
      assertThat(job.failure()).isEmpty();
    }
    try (Stream<Path> files = Files.walk(dir.resolve("checkpoints"))) {
      return files
          .filter(file -> file.endsWith("_metadata"))
          .findFirst()
          .orElseThrow()
          .getParent()
          .toString();
    }
  }
}
