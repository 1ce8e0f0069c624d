package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class BenchmarkKillIT {
  private static final String FOLDER = "skipprd-benchmark-";

  @Test
  void aSecondSignalEndsItAtOnceAndStillRemovesItsFolder(@TempDir Path directory) throws Exception {
    try (Child benchmark =
        new Child(directory, Child.launcher(), "benchmark", "-f1", "-r1000000", "-s128")) {
      benchmark.awaitMoment("its folder", () -> !folders(directory).isEmpty());
      ProcessHandle process = ProcessHandle.of(benchmark.pid()).orElseThrow();

      // Until it ends, since two signals that wait together count as one.
      while (process.isAlive()) {
        process.destroy();
        Thread.sleep(5);
      }

      assertThat(benchmark.awaitExit().exitCode()).isEqualTo(143);
    }
    assertThat(folders(directory)).isEmpty();
  }

  private static List<String> folders(Path directory) {
    return List.of(directory.toFile().list((unused, name) -> name.startsWith(FOLDER)));
  }
}
