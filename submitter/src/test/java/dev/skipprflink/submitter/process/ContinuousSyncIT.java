package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real {@code sync} without {@code --once}, as other processes see it. */
@EnabledOnOs(OS.LINUX)
class ContinuousSyncIT {
  private Depot depot;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    depot = new Depot(directory);
    depot.feed();
  }

  @Test
  void itListensOnLoopbackRefusesASecondSyncAndStopsOnSigterm() throws Exception {
    depot.configure("buffer_threshold_seconds: 2");
    try (Child sync = start()) {
      assertThat(Sockets.listening(sync.pid()))
          .isNotEmpty()
          .allMatch(InetAddress::isLoopbackAddress);
      Outcome second = Child.run(depot.directory, Child.launcher(), "sync", "--once");
      assertThat(second.refusal(3)).contains("'parcels' is already running").hasLineCount(1);
      assertThat(second.out()).isEmpty();
      assertStopsWithWhatItReadCommitted(sync, "TERM");
    }
  }

  @Test
  void ctrlCDeliversRowsThatWereNotDueYet() throws Exception {
    depot.configure("buffer_threshold_seconds: 3600");
    try (Child sync = start()) {
      assertThat(depot.committed("total-records")).isZero();
      assertStopsWithWhatItReadCommitted(sync, "INT");
    }
  }

  private Child start() throws Exception {
    // A build that runs in the background ignores SIGINT, and its children would inherit that.
    Child sync =
        new Child(depot.directory, "env", "--default-signal=INT", Child.launcher(), "sync");
    try {
      sync.await("the first commit", () -> depot.ingested() > 0);
    } catch (AssertionError e) {
      sync.close();
      throw e;
    }
    return sync;
  }

  private void assertStopsWithWhatItReadCommitted(Child sync, String signal) throws Exception {
    sync.await("all rows so far", () -> depot.ingested() == depot.fed());
    // A new field reaches the log as soon as it is read, and its rows only at the next barrier.
    depot.addLateFields();
    depot.feed();
    sync.await(
        "the last file to be read",
        () -> depot.state().table("parcels").schema().fieldPaths().containsValue("late"));
    assertThat(sync.signal(signal).quietly())
        .startsWith(String.format(Locale.ROOT, "parcels: %,d rows landed, ", depot.fed()))
        .contains("stopped");
    depot.assertLandedOnce();
  }
}
