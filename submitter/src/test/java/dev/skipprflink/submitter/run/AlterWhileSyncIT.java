package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Batch;
import dev.skipprflink.job.ddl.Drops;
import dev.skipprflink.job.ddl.TableAlterations;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Management;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.submitter.cli.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Statements against a running sync, and statements that die half-way. */
@Timeout(120)
class AlterWhileSyncIT {
  private static final Batch RENAME_AND_DROP =
      new Batch(
          Batch.Kind.UP,
          "1",
          "sum",
          List.of(
              new Batch.Step("p", new Alteration.Drop(List.of("late"))),
              new Batch.Step("p", new Alteration.Rename(List.of("early"), List.of("late")))));

  @TempDir Path dir;
  private TestPipeline test;
  private final AtomicBoolean stop = new AtomicBoolean();

  @BeforeEach
  void feed() throws IOException {
    test = new TestPipeline(dir);
    test.feed(1);
    test.feed(1, "late");
  }

  private CompletableFuture<Void> startSync() {
    PipelineSync sync =
        new PipelineSync(test.pipeline(), false, TestPipeline.CLUSTER, new Events() {}, stop::get);
    return CompletableFuture.runAsync(
        sync::run, task -> DaemonThreads.named("sync").newThread(task).start());
  }

  private List<String> fields() {
    return test.table().schema().columns().stream().map(field -> field.name()).toList();
  }

  private List<Object> values(String column) throws IOException {
    return test.rows().stream().map(row -> row.getField(column)).filter(Objects::nonNull).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_ALTERATION_APPENDED", "ALTERATION_APPENDED", "TABLE_PREPARED"})
  void aStatementThatDiesIsWholeOrAbsentAndIsCompletedLater(Faults.Step step) throws IOException {
    test.sync();
    Faults.plan(step, Faults.Reach.RUN);
    assertThatThrownBy(
            () -> new TableAlterations(Faults.wrap(test.pipeline())).apply(RENAME_AND_DROP))
        .hasMessageContaining("injected");
    boolean logged = step == Faults.Step.ALTERATION_APPENDED;

    assertThat(fields()).containsExactly("id", "early", "late");
    assertThat(
            new Console(dir)
                .run(
                    List.of("query", "--plain", "-s", "SELECT min(id), count(*) FROM p WHERE late"))
                .quietly())
        .contains(logged ? "[[\"0\",\"100\"]]" : "[[\"100\",\"100\"]]");
    test.sync();
    assertThat(fields()).hasSize(logged ? 2 : 3);

    assertThat(new TableAlterations(test.pipeline()).apply(RENAME_AND_DROP))
        .isEqualTo(
            logged ? TableAlterations.Outcome.ALREADY_APPLIED : TableAlterations.Outcome.ALTERED);
    assertThat(fields()).containsExactly("id", "late");
    assertThat(values("late")).hasSize(100);
  }

  @Test
  void aDeliveryThatHoldsTheOlderSchemaUndoesNothing() throws IOException {
    test.keys = ", transform: {batch_order_fields: id}";
    test.sync();
    TableSchema older = test.state().table("p").schema();
    new TableAlterations(test.pipeline()).apply(RENAME_AND_DROP);
    Destination sink = test.pipeline().routes().of("p").orElseThrow();

    sink.prepare("p", older);
    sink.openPart("p", older).close();

    assertThat(fields()).containsExactly("id", "late");
    assertThat(test.table().schema().findField("late").fieldId()).isEqualTo(2);
  }

  @Test
  void recordsThatComeAfterAMergeAreNeverDecodedIntoTheMergedColumn() throws Exception {
    test.keys = ", transform: {batch_order_fields: id}";
    CompletableFuture<Void> sync = startSync();
    try {
      TestPipeline.await(() -> sync.isDone() || test.isDelivered());
      test.feed(5, "late");
      new TableAlterations(test.pipeline())
          .apply(
              Batch.ofQuery(
                  new Batch.Step("p", new Alteration.Merge(List.of("late"), List.of("early")))));
      assertThat(fields()).containsExactly("id", "early");
      test.feed(2, "late");
      TestPipeline.await(() -> sync.isDone() || test.isDelivered());
    } finally {
      stop.set(true);
      sync.join();
    }

    test.assertLandedOnce();
    assertThat(fields()).containsExactly("id", "early");
    assertThat(test.rows())
        .filteredOn(row -> (Long) row.getField("id") >= 700)
        .hasSize(200)
        .allMatch(row -> row.getField("early") != null);
    assertThat(test.state().epoch().run().number()).isEqualTo(1);
  }

  @Test
  void aRunningSyncWaitsOutADisableAndEndsAtADrop() throws Exception {
    Pipeline pipeline = test.pipeline();
    CompletableFuture<Void> sync = startSync();
    try {
      TestPipeline.await(() -> sync.isDone() || test.isIngested());
      test.feed(20);
      Management management = new Management(Log.open(pipeline.log()));
      management.disable();
      long rows = test.state().table("p").totalRows();
      test.feed(2);
      TestPipeline.await(() -> sync.isDone() || test.state().table("p").commitsAfter(0).isEmpty());
      assertThat(test.rows()).hasSize((int) rows);

      management.enable();
      TestPipeline.await(() -> sync.isDone() || test.isDelivered());
      assertThat(values("id")).hasSize(2400).doesNotHaveDuplicates();
      management.disable();
      management.enable();
      test.feed(1);
      TestPipeline.await(() -> sync.isDone() || test.isDelivered());
      assertThat(sync).isNotDone();

      Drops.table(List.of(pipeline), "p");
      assertThatThrownBy(sync::join).hasMessageContaining("DROP or DISABLE took over");
      assertThat(dir.resolve("lake/raw/p")).doesNotExist();
    } finally {
      stop.set(true);
      sync.exceptionally(failure -> null).join();
    }
  }
}
