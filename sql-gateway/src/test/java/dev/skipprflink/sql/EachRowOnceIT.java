package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol by which a statement joins a snapshot and the log. */
class EachRowOnceIT {
  @TempDir Path root;
  private TestPipeline pipeline;

  @BeforeEach
  void create() {
    pipeline = new TestPipeline(root, "p");
  }

  @Test
  void atEveryStageOfDeliveryAndReclaim() throws IOException {
    assertThat(pipeline.ingest("{'n':1}").rows()).containsExactly("1");
    assertThat(pipeline.deliver().rows()).containsExactly("1");
    assertThat(pipeline.ingest("{'n':2}").rows()).containsExactly("1", "2");
    assertThat(pipeline.reclaim().rows()).containsExactly("1", "2");
    assertThat(pipeline.deliver().ingest("{'n':3}").rows()).containsExactly("1", "2", "3");
    assertThat(pipeline.deliver().reclaim().rows()).containsExactly("1", "2", "3");
    assertThat(pipeline.logFiles("segments")).isEmpty();
    assertThat(pipeline.logFiles("pins")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whenACommitAndAReclaimComeBetweenAnyTwoSteps(boolean hasRun) {
    Set<List<String>> seen = new HashSet<>();
    for (int point = 0; ; point++) {
      TestPipeline busy = new TestPipeline(root.resolve("at" + point), "p");
      if (hasRun) {
        busy.ingest("{'n':1}").deliver().ingest("{'n':2}");
      }
      InterruptedLog log =
          new InterruptedLog(
              busy.location(), point, () -> busy.ingest("{'n':3}").deliver().reclaim());
      busy.showQueries(log);
      seen.add(
          TestPipeline.lines(TestPipeline.session(busy).df(Optional.of("p"), Optional.of("p"))));
      if (!log.wasInterrupted()) {
        break;
      }
    }
    assertThat(seen)
        .isEqualTo(
            hasRun
                ? Set.of(List.of("1", "2"), List.of("1", "2", "3"))
                : Set.of(List.of(), List.of("3")));
  }

  @Test
  void anOpenResultHoldsBackOnlyWhatItStillNeeds() throws IOException {
    pipeline.ingest("{'n':1}").deliver().ingest("{'n':2}");
    QueryResult open = TestPipeline.session(pipeline).df(Optional.of("p"), Optional.empty());
    assertThat(pipeline.deliver().reclaim().logFiles("segments")).hasSize(1);
    assertThat(TestPipeline.lines(open)).containsExactly("1", "2");
    assertThat(pipeline.reclaim().logFiles("segments")).isEmpty();
  }

  @Test
  void aMissingSegmentIsAnError() throws IOException {
    String segment = pipeline.ingest("{'n':1}").logFiles("segments").get(0);
    pipeline.location().blobs().delete(segment);
    assertThatThrownBy(pipeline::rows)
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll(segment, "missing");
    assertThat(pipeline.logFiles("pins")).isEmpty();
  }

  @Test
  void withNoSinkTheLogIsAll() {
    pipeline.ingest("{'n':1}").deliver().reclaim().ingest("{'n':2}").deliver();
    assertThat(pipeline.withSink(Optional.empty()).rows()).containsExactly("2");
  }

  @Test
  void withTheDataDirectoryRemovedTheLakeIsAll() throws IOException {
    pipeline.ingest("{'n':1,'s':'a'}").deliver();
    FileUtils.deleteDirectory(root.resolve("data").toFile());
    assertThat(pipeline.rows()).containsExactly("1|a");
    assertThat(root.resolve("data")).doesNotExist();

    assertThat(pipeline.declare(Column.of(1, "other", ColumnType.DATE)).rows())
        .containsExactly("1|a");
    assertThatThrownBy(pipeline.ingest("{'n':2}")::rows)
        .hasMessageContaining("was filled from another log");
    assertThat(pipeline.logFiles("pins")).isEmpty();
  }

  @Test
  void aDroppedTableIsAnErrorOnceItsRowsLeftTheLog() throws IOException {
    pipeline.ingest("{'n':1}").deliver().reclaim();
    FileUtils.deleteDirectory(root.resolve("lake").toFile());
    assertThatThrownBy(pipeline::rows).hasMessageContaining("lacks rows that were delivered");
  }

  @Test
  void aResetForgetsTheLogAndKeepsTheLake() {
    pipeline.ingest("{'n':1}").deliver().ingest("{'n':2}");
    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute("reset pipeline P;")))
        .containsExactly("p|reset");
    assertThat(pipeline.ingest("{'n':3}").rows()).containsExactly("1", "3");
  }
}
