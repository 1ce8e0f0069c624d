package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL at seeded moments of a sync that is being fed. {@code -Dkill.seed} picks others. */
class KillIT {
  private static final long SEED = Long.getLong("kill.seed", 20310309);
  private static final int MAX_KILLS = 15;

  /** Fewer bytes would stay in memory until the barrier, and their entry would follow at once. */
  private static final int BATCH_FILLING_BYTES = 5 << 20;

  /** What is awaited, after one or two commits of the run, before a random delay and the kill. */
  private enum Moment {
    SEGMENT_BEGUN(5),
    ENTRY_APPENDED(20),
    DATA_FILE_BEGUN(10),
    TABLE_COMMITTED(10),
    ANY(1_000);

    final int maxDelayMillis;

    Moment(int maxDelayMillis) {
      this.maxDelayMillis = maxDelayMillis;
    }
  }

  /** Work that a kill was seen to have cut short. */
  private enum Cut {
    SEGMENT_WITHOUT_ENTRY,
    ROWS_NOT_DELIVERED,
    DATA_FILE_WITHOUT_SNAPSHOT
  }

  private static final Set<Cut> cuts = EnumSet.noneOf(Cut.class);
  private static Depot depot;
  private static int firstLateRow;

  @BeforeAll
  @SuppressWarnings("try") // The feeder works by itself.
  static void killAgainAndAgainThenFinish(@TempDir Path directory) throws Exception {
    depot = new Depot(directory);
    depot.keepUp("{compaction: {min_files: 2}}");
    depot.configure("buffer_threshold_bytes: 1");
    Random random = new Random(SEED);
    List<Moment> moments = new ArrayList<>(List.of(Moment.values()));
    Collections.shuffle(moments, random);
    try (Feeder feeder = new Feeder(depot, Duration.ofMillis(100))) {
      for (int kill = 0;
          kill < moments.size() || (kill < MAX_KILLS && cuts.size() < Cut.values().length);
          kill++) {
        runAndKill(moments.get(kill % moments.size()), random, kill == 1);
      }
    }
    Child.run(directory, Child.launcher(), "sync", "--once").quietly();
  }

  @Test
  void theKillsFellInTheMiddleOfIngestAndOfDelivery() {
    assertThat(cuts).containsExactlyInAnyOrder(Cut.values());
  }

  @Test
  void noRowOrDeadletterIsLostOrDoubled() throws IOException {
    depot.assertLandedOnce();
  }

  @Test
  void pyIcebergReadsEveryValueAsItWasInTheInput() throws Exception {
    depot.assertPyIcebergReadsTheInput(firstLateRow);
  }

  private static void runAndKill(Moment moment, Random random, boolean addLateFields)
      throws Exception {
    long straysBefore = strayDataFiles();
    try (Child sync = new Child(depot.directory, Child.launcher(), "sync")) {
      long before = depot.ingested();
      sync.await("the run's first commit", () -> depot.ingested() > before);
      if (addLateFields) {
        firstLateRow = depot.addLateFields();
      }
      if (random.nextBoolean()) {
        awaitRise(sync, "another commit", depot::ingested);
      }
      switch (moment) {
        case SEGMENT_BEGUN -> {
          depot.feed("x".repeat(BATCH_FILLING_BYTES));
          sync.awaitMoment("a segment", depot::hasUncommittedSegment);
        }
        case ENTRY_APPENDED, ANY -> awaitRise(sync, "an entry", depot::ingested);
        case DATA_FILE_BEGUN -> awaitRise(sync, "a data file", () -> depot.dataFiles().size());
        case TABLE_COMMITTED ->
            awaitRise(sync, "a snapshot", () -> depot.committed("total-records"));
      }
      Thread.sleep(random.nextInt(moment.maxDelayMillis));
      Outcome killed = sync.kill();
      assertThat(killed.exitCode()).as("%s", killed).isEqualTo(128 + 9);
      assertThat(killed.err()).doesNotContain("Will keep trying");
    }
    Set<Cut> seen = cutsSince(straysBefore);
    cuts.addAll(seen);
    System.out.println(
        "Seed " + SEED + ": killed at " + moment + " after " + depot.ingested() + " rows: " + seen);
  }

  private static Set<Cut> cutsSince(long straysBefore) {
    Set<Cut> seen = EnumSet.noneOf(Cut.class);
    if (depot.hasUncommittedSegment()) {
      seen.add(Cut.SEGMENT_WITHOUT_ENTRY);
    }
    if (depot.committed("total-records") < depot.ingested()) {
      seen.add(Cut.ROWS_NOT_DELIVERED);
    }
    if (strayDataFiles() > straysBefore) {
      seen.add(Cut.DATA_FILE_WITHOUT_SNAPSHOT);
    }
    return seen;
  }

  private static long strayDataFiles() {
    return depot.dataFiles().size() - depot.addedFiles();
  }

  private static void awaitRise(Child sync, String what, Supplier<Number> figure)
      throws IOException, InterruptedException {
    long before = figure.get().longValue();
    sync.awaitMoment(what, () -> figure.get().longValue() > before);
  }
}
