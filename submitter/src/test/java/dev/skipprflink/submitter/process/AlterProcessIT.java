package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.cli.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alters a table from this process while another syncs it without a pause. */
class AlterProcessIT {
  @TempDir Path directory;

  @Test
  @SuppressWarnings("try") // The feeder runs, and is not used.
  void everyRowLandsOnceInTheNewShapeAcrossAKill() throws Exception {
    Depot depot = new Depot(directory);
    depot.configure("buffer_threshold_bytes: 1");
    depot.feed("first");
    Console console = new Console(directory);
    Files.createDirectory(directory.resolve("migrations"));
    Files.writeString(
        directory.resolve("migrations/1.sql"),
        "ALTER TABLE parcels RENAME COLUMN to.city TO town; ALTER TABLE parcels DROP COLUMN legs;");

    try (Child sync = new Child(directory, Child.launcher(), "sync");
        Feeder feeder = new Feeder(depot, Duration.ofMillis(100))) {
      sync.await("a delivery", () -> depot.committed("total-records") > 0);
      assertThat(console.run("migrate").quietly()).isEqualTo("parcels: applied 1\n");
      console
          .run(
              List.of("query", "--plain", "-s", "ALTER TABLE parcels RENAME COLUMN day TO shipped"))
          .quietly();
      int fed = depot.fed();
      sync.await("later rows", () -> depot.committed("total-records") > fed);
      sync.kill();
    }
    assertThat(depot.syncOnce().exitCode()).isZero();

    depot.assertRowsLandedOnce();
    assertThat(
            console
                .run(
                    List.of(
                        "query",
                        "--plain",
                        "-s",
                        "SELECT count(shipped), count(\"to\".town) FROM parcels"))
                .quietly())
        .contains("[[\"" + depot.fed() + "\",\"" + depot.fed() + "\"]]");
    assertThat(console.run("schema").quietly()).doesNotContain("legs");
    assertThat(
            Python.run(
                directory,
                "print_matches.py",
                depot.tableFolder().toString(),
                "to.town = 'Zürich 1' and shipped = '2031-03-09' and id < 10"))
        .isEqualTo("[1, 8]\n");
  }
}
