package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault gives one clear line and exit code 1, and costs no row once its cause is gone. */
@Timeout(value = 15, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StorageFaultsIT {
  private Depot depot;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    depot = new Depot(directory);
    depot.feed();
  }

  @Test
  void aWriteToTheLogThatTheSystemRefuses() throws Exception {
    depot.syncOnce().quietly();
    // The limit must let Flink unpack a jar of about 20 MiB, so one row is larger still.
    depot.feed("x".repeat(33 << 20));
    Outcome limited =
        Child.run(
            depot.directory,
            "bash",
            "-c",
            "ulimit -f 32768 && exec \"$0\" sync --once",
            Child.launcher());
    assertRefused(limited, "Cannot write the log in ", "File too large", "ulimit");
    assertThat(depot.committed("total-records"))
        .isBetween((long) Depot.ROWS_PER_FILE, depot.fed() - 1L);
    assertTheNextRunLandsEverything();
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "lake", "lake/raw/parcels/data"})
  void aPlainFileWhereAFolderShouldBe(String name) throws IOException {
    Path obstacle = depot.directory.resolve(name);
    Files.createDirectories(obstacle.getParent());
    Files.createFile(obstacle);
    assertRefused(depot.syncOnce(), obstacle.toString(), "ot a directory", "Check the path");
    Files.delete(obstacle);
    assertTheNextRunLandsEverything();
  }

  @Test
  void aSegmentThatIsTornOrHasABitFlipped() throws IOException {
    depot.removeSinks();
    depot.syncOnce().quietly();
    depot.configure("");
    Path segment = depot.segments().iterator().next();
    byte[] whole = Files.readAllBytes(segment);

    Files.write(segment, Arrays.copyOf(whole, whole.length / 2));
    assertRefused(depot.syncOnce(), "integrity check mismatch in " + segment, "cut short");

    byte[] flipped = whole.clone();
    flipped[whole.length / 2] ^= 1;
    Files.write(segment, flipped);
    assertRefused(depot.syncOnce(), "integrity check mismatch in " + segment, "checksum");

    Files.write(segment, whole);
    assertTheNextRunLandsEverything();
  }

  private static void assertRefused(Outcome outcome, String... words) {
    assertThat(outcome.refusal(1)).startsWith("[skippr] ").contains(words).hasLineCount(1);
    assertThat(outcome.out()).isEmpty();
  }

  private void assertTheNextRunLandsEverything() throws IOException {
    depot.syncOnce().quietly();
    depot.assertLandedOnce();
  }
}
