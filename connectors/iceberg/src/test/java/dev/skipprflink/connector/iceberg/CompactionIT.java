package dev.skipprflink.connector.iceberg;

import static dev.skipprflink.connector.iceberg.KeptTable.BY_CITY;
import static dev.skipprflink.connector.iceberg.KeptTable.MERGING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction beside other writers, through failures, and when its time is up. */
class CompactionIT {
  @TempDir Path dir;
  private KeptTable kept;

  @BeforeEach
  void open() {
    kept = new KeptTable(dir);
  }

  @ParameterizedTest
  @ValueSource(strings = {"position", "equality", "file"})
  void aRowThatIsDeletedWhileItsFileIsRewrittenStaysGone(String how) {
    kept.deliver(1);
    DataFile first = kept.files().get(0);
    kept.deliver(2, 3);
    kept.nextCommit =
        commit -> {
          switch (how) {
            case "position" -> OtherEngine.deletePosition(kept.table(), first, 0);
            case "equality" -> OtherEngine.deleteEqual(kept.table(), 1);
            default -> kept.table().newDelete().deleteFile(first).commit();
          }
          commit.run();
        };

    kept.keepUp(MERGING);
    assertThat(kept.numbers()).containsExactly(2L, 3L);

    kept.keepUp(MERGING);
    assertThat(kept.numbers()).containsExactly(2L, 3L);
    assertThat(kept.files()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeliveryOrAnotherCompactionInBetweenDoublesNothing(boolean delivery) {
    kept.deliver(1, 2);
    kept.nextCommit =
        commit -> {
          if (!delivery) {
            kept.keepUp(MERGING);
          }
          kept.deliver(3);
          commit.run();
        };

    kept.keepUp(MERGING);

    assertThat(kept.numbers()).containsExactly(1L, 2L, 3L);
    assertThat(kept.files()).hasSize(2);
    assertThat(kept.destination.marker("t").orElseThrow().entry().number()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWhoseReplyIsLostLeavesOneReadableCopy(boolean reportedAsConflict) {
    kept.deliver(1, 2);
    kept.nextCommit =
        commit -> {
          commit.run();
          throw reportedAsConflict
              ? new CommitFailedException("conflict")
              : new CommitStateUnknownException(new IOException("reset"));
        };

    Throwable failure = catchThrowable(() -> kept.keepUp(MERGING));

    assertThat(failure instanceof TransientException).isNotEqualTo(reportedAsConflict);
    assertThat(kept.numbers()).containsExactly(1L, 2L);
    assertThat(kept.files()).hasSize(1);
  }

  @Test
  void aDamagedFileHoldsUpOnlyItsOwnGroup() throws IOException {
    kept = new KeptTable(dir, kept.lake, BY_CITY);
    for (int i = 0; i < 2; i++) {
      kept.commit(
          kept.part("{\"n\":1,\"to\":{\"city\":\"Hull\"}}\n{\"n\":2,\"to\":{\"city\":\"York\"}}"));
    }
    Files.writeString(Path.of(kept.stored("data/to.city=Hull").get(0)), "torn");

    assertThatThrownBy(() -> kept.keepUp(MERGING))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("to.city=Hull");

    assertThat(kept.files()).hasSize(3);
    assertThat(kept.stored("data/to.city=Hull")).hasSize(2);
  }

  @Test
  void aRunThatEndsLeavesItsOwnFilesAndStartsNothingOnceItsTimeIsUp() {
    kept.deliver(1, 2);
    long started = kept.table().currentSnapshot().timestampMillis() + 1;
    kept.deliver(3, 4);
    Optional<Upkeep.Ending> ending = Optional.of(new Upkeep.Ending(started, started));
    LongFunction<Upkeep.Turn> after =
        seconds ->
            new Upkeep.Turn(
                Clock.fixed(Instant.ofEpochMilli(started).plusSeconds(seconds), ZoneOffset.UTC),
                () -> false,
                ending);

    assertThat(kept.upkeep(MERGING).run(after.apply(15))).isFalse();
    assertThat(kept.files()).hasSize(4);

    kept.upkeep(MERGING).run(after.apply(14));
    assertThat(kept.files()).map(DataFile::recordCount).containsExactlyInAnyOrder(2L, 1L, 1L);
  }

  @Test
  void aCancelledMergeLeavesNothingBehind() {
    kept.commit(kept.part("{\"n\":1}\n".repeat(100)));
    kept.deliver(2);
    String version = kept.version();
    AtomicInteger asked = new AtomicInteger();
    Upkeep.Turn turn =
        new Upkeep.Turn(Clock.systemUTC(), () -> asked.incrementAndGet() > 50, Optional.empty());

    assertThatThrownBy(() -> kept.upkeep(MERGING).run(turn))
        .isInstanceOf(CancellationException.class);

    assertThat(kept.version()).isEqualTo(version);
    assertThat(kept.stored("data")).hasSize(2);
  }
}
