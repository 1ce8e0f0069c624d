package dev.skipprflink.job.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A temporary folder that does not outlast its process for long. It goes when it is closed or the
 * process exits, and after a kill, when the same user next makes one beside it.
 */
public final class TemporaryFolder implements AutoCloseable {
  private static final String PREFIX = "skipprd-tmp-";

  /** The owner holds a lock on this file. It is empty until then, and so is not taken for dead. */
  private static final String LOCK = ".lock";

  // Closing any channel to a file drops the whole process's lock on it, so these are never tried.
  private static final Set<TemporaryFolder> OPEN = ConcurrentHashMap.newKeySet();

  static {
    try {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> OPEN.forEach(TemporaryFolder::close), PREFIX + "exit"));
    } catch (IllegalStateException exitingAlready) {
      // The next process removes what is left.
    }
  }

  private final Path path;
  private final FileChannel lock;

  private TemporaryFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static TemporaryFolder create() {
    return createIn(Path.of(System.getProperty("java.io.tmpdir")));
  }

  public static synchronized TemporaryFolder createIn(Path parent) {
    try {
      Path path = Files.createTempDirectory(parent, PREFIX);
      FileChannel lock =
          FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      TemporaryFolder made = new TemporaryFolder(path, lock);
      OPEN.add(made);
      made.claim();
      made.removeAbandonedNeighbours();
      return made;
    } catch (IOException e) {
      throw IoFailures.cannot("create a temporary folder in " + parent, e);
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    delete(path);
    try {
      lock.close();
    } catch (IOException e) {
      // Its file is gone.
    }
    OPEN.remove(this);
  }

  private void claim() {
    try {
      if (lock.tryLock() != null) {
        lock.write(ByteBuffer.wrap(new byte[] {'\n'}));
      }
    } catch (IOException e) {
      // Without locks the folder still serves, but stays after a kill.
    }
  }

  private void removeAbandonedNeighbours() {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(path.getParent(), PREFIX + "*")) {
      for (Path folder : folders) {
        if (isAbandoned(folder)) {
          delete(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // Some systems let nobody list their temporary directory.
    }
  }

  private boolean isAbandoned(Path folder) {
    try {
      if (OPEN.stream().anyMatch(open -> open.path.endsWith(folder.getFileName()))
          || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          || !Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
        return false;
      }
      try (FileChannel other = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
        return other.size() > 0 && other.tryLock() != null;
      }
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** The lock's file goes last, so that a deletion that is cut short is taken up again. */
  private static void delete(Path folder) {
    Path lock = folder.resolve(LOCK);
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(file -> !file.equals(lock))
          .sorted(Comparator.reverseOrder())
          .forEach(file -> file.toFile().delete());
      Files.delete(lock);
      Files.delete(folder);
    } catch (IOException | UncheckedIOException e) {
      // Another thread or process is deleting it too.
    }
  }
}
