package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL in the middle of a replay that takes several entries. */
class ReplayKillIT {
  private static final int FILES = 3;

  /** Makes each file larger than one entry of a replay closes. */
  private static final int NOTE_BYTES = 140_000;

  @Test
  void eachDeadletterLandsOnce(@TempDir Path directory) throws Exception {
    Depot depot = new Depot(directory);
    depot.configure("max_deadletter_ratio: 1");
    depot.feed();
    depot.syncOnce().quietly();
    for (int file = 0; file < FILES; file++) {
      depot.feedMisfits("x".repeat(NOTE_BYTES));
      depot.syncOnce().quietly();
    }
    depot.configure("type_conflict: sibling");

    killWhen(depot, "a segment", depot::hasUncommittedSegment);
    killWhen(depot, "the first rows", () -> depot.ingested() > Depot.ROWS_PER_FILE);
    assertThat(depot.ingested()).as("rows when it was killed").isLessThan(depot.fed());
    killWhen(depot, "the last rows", () -> depot.ingested() == depot.fed());
    String last = Child.run(directory, Child.launcher(), "deadletters", "replay").quietly();

    assertThat(last).isEqualTo("parcels: 5 deadletters replayed: 0 rows landed, 5 failed again\n");
    depot.assertRowsLandedOnce();
  }

  private static void killWhen(Depot depot, String what, BooleanSupplier moment) throws Exception {
    try (Child replay = new Child(depot.directory, Child.launcher(), "deadletters", "replay")) {
      replay.awaitMoment(what, moment);
      assertThat(replay.kill().exitCode()).isEqualTo(128 + 9);
    }
  }
}
