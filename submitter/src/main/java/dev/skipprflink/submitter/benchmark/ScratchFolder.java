package dev.skipprflink.submitter.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.util.FileUtils;

/** A benchmark's folder, which must go even if the process is told to end at once. */
public final class ScratchFolder implements AutoCloseable {
  /** Also the lock under which each is made and deleted. */
  private static final Set<ScratchFolder> OPEN = new HashSet<>();

  /** A job that still runs may add a file during a try. */
  private static final int MAX_TRIES = 10;

  final Path path;

  ScratchFolder(Path parent) throws IOException {
    synchronized (OPEN) {
      path = Files.createTempDirectory(parent, "skipprd-benchmark-");
      OPEN.add(this);
    }
  }

  /**
   * A halt runs neither finally blocks nor hooks. The benchmark waits meanwhile, and so never
   * reports its vanished files as a failure.
   */
  public static void deleteAllAndHalt(int exitCode) {
    synchronized (OPEN) {
      OPEN.forEach(ScratchFolder::delete);
      Runtime.getRuntime().halt(exitCode);
    }
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      delete();
      OPEN.remove(this);
    }
  }

  private void delete() {
    for (int tries = 0; tries < MAX_TRIES && Files.exists(path); tries++) {
      FileUtils.deleteDirectoryQuietly(path.toFile());
    }
  }
}
