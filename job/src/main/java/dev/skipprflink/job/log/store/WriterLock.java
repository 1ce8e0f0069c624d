package dev.skipprflink.job.log.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Refuses a second run of a pipeline on this machine at once. It is a courtesy: epochs are what
 * keep two writers from doubling rows. The system frees it when the process dies.
 */
public final class WriterLock implements AutoCloseable {
  // Closing any channel to a file drops the whole process's lock on it, so never open a second.
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  // A run locks two bytes. The first keeps other runs out. The second is the one that onlookers
  // try, since whoever tried the first would for a moment make a starting run fail.
  private static final long OWNER_BYTE = 0;
  private static final long PRESENCE_BYTE = 1;
  private static final int PRESENCE_ATTEMPTS = 200;
  private static final long PRESENCE_PAUSE_NANOS = 5_000_000;

  private final Path file;
  private final FileChannel channel;

  private WriterLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Takes the lock, or returns nothing if another run holds it. */
  public static Optional<WriterLock> tryAcquire(LogLocation log) {
    Path wanted = log.lockFile();
    log.noteHome();
    try {
      DurableFiles.createDirectories(wanted.getParent());
      Path file = wanted.getParent().toRealPath().resolve(wanted.getFileName());
      return HELD_HERE.add(file) ? tryLock(file) : Optional.empty();
    } catch (IOException e) {
      String folder = log.localPath().isPresent() ? "data" : "temporary";
      throw IoFailures.cannot("write to the " + folder + " directory " + wanted.getParent(), e);
    }
  }

  /**
   * The lock file of a log that has no folder here. Users cannot open each other's, so each has
   * one.
   */
  public static Path temporaryFile(String log) {
    UUID name =
        UUID.nameUUIDFromBytes((System.getProperty("user.name") + " " + log).getBytes(UTF_8));
    return Path.of(System.getProperty("java.io.tmpdir"), "skipprd-" + name + "-writer.lock")
        .toAbsolutePath();
  }

  private static synchronized Optional<WriterLock> tryLock(Path file) throws IOException {
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel =
          FileChannel.open(
              file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
      if (channel.tryLock(OWNER_BYTE, 1, false) != null) {
        showPresence(channel);
        locked = true;
      }
      return locked ? Optional.of(new WriterLock(file, channel)) : Optional.empty();
    } finally {
      if (!locked) {
        release(file, channel);
      }
    }
  }

  /** An onlooker that was suspended with the byte in hand must not hold up the run for long. */
  private static void showPresence(FileChannel channel) throws IOException {
    for (int i = 0;
        i < PRESENCE_ATTEMPTS && channel.tryLock(PRESENCE_BYTE, 1, false) == null;
        i++) {
      LockSupport.parkNanos(PRESENCE_PAUSE_NANOS);
    }
  }

  /** Whether a run is seen to hold the lock. It creates nothing, and keeps no run from starting. */
  public static synchronized boolean isHeld(LogLocation log) {
    try {
      Path file = log.lockFile().toRealPath();
      if (HELD_HERE.contains(file) || !Files.isRegularFile(file)) {
        return HELD_HERE.contains(file);
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
        return channel.tryLock(PRESENCE_BYTE, 1, true) == null;
      }
    } catch (IOException absentOrUnreadable) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      release(file, channel);
    } catch (IOException e) {
      throw IoFailures.cannot("release " + file, e);
    }
  }

  private static void release(Path file, FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD_HERE.remove(file);
    }
  }
}
