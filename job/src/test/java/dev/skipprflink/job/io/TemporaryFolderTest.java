package dev.skipprflink.job.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryFolderTest {
  @TempDir Path parent;

  @Test
  void aNewOneRemovesOnlyThoseWhoseProcessIsGone(@TempDir Path elsewhere) throws IOException {
    Path killed = folder(parent.resolve("skipprd-tmp-1"), "\n");
    Path starting = folder(parent.resolve("skipprd-tmp-2"), "");
    Path foreign = folder(parent.resolve("reports"), "\n");
    Path link = Files.createSymbolicLink(parent.resolve("skipprd-tmp-3"), folder(elsewhere, "\n"));

    try (TemporaryFolder first = TemporaryFolder.createIn(parent);
        TemporaryFolder second = TemporaryFolder.createIn(parent)) {
      Files.createFile(second.path().resolve("spill"));
      assertThat(killed).doesNotExist();
      assertThat(first.path()).isDirectory();
    }

    assertThat(parent.toFile().listFiles())
        .containsExactlyInAnyOrder(starting.toFile(), foreign.toFile(), link.toFile());
    assertThat(link.resolve("inner/spill")).exists();
  }

  private static Path folder(Path path, String lock) throws IOException {
    Files.createFile(Files.createDirectories(path.resolve("inner")).resolve("spill"));
    Files.writeString(path.resolve(".lock"), lock);
    return path;
  }
}
