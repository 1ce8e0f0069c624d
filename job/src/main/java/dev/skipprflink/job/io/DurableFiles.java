package dev.skipprflink.job.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes to a local disk that survive a power cut once the call returns. */
public final class DurableFiles {
  private static final String TEMPORARY_PREFIX = ".tmp-";
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  private DurableFiles() {}

  /** Creates the directory and its missing parents, and syncs the name of each. */
  public static void createDirectories(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return;
    }
    Path parent = directory.toAbsolutePath().getParent();
    createDirectories(parent);
    try {
      Files.createDirectory(directory);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(directory)) {
        throw new NotDirectoryException(directory.toString());
      }
    }
    syncDirectory(parent);
  }

  public static void syncDirectory(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /**
   * Makes the file appear whole, unless it exists. Of any number of processes that race for one
   * name exactly one gets {@code true}, because a hard link, unlike a rename, never replaces.
   */
  public static boolean putIfAbsent(Path file, byte[] content) throws IOException {
    Path temporary = temporaryBeside(file);
    try {
      writeAndSync(temporary, content);
      Files.createLink(file, temporary);
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncDirectory(file.getParent());
    return true;
  }

  /** Creates or replaces the file; a reader sees the old content or the new, never a mixture. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path temporary = temporaryBeside(file);
    try {
      writeAndSync(temporary, content);
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncDirectory(file.getParent());
  }

  /** The file's content, or nothing if it is missing. */
  public static Optional<byte[]> read(Path file) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** The finished files of a directory, sorted by name; none if the directory is missing. */
  public static List<String> list(Path directory) throws IOException {
    return names(directory).stream().filter(name -> !name.startsWith(".")).sorted().toList();
  }

  /** Deletes the temporary files that killed processes left in the directory. */
  public static void deleteAbandoned(Path directory) throws IOException {
    long before = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    for (String name : names(directory)) {
      Path file = directory.resolve(name);
      if (name.startsWith(TEMPORARY_PREFIX)) {
        long modified = file.toFile().lastModified();
        if (modified != 0 && modified < before) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private static Path temporaryBeside(Path file) {
    return file.resolveSibling(TEMPORARY_PREFIX + UUID.randomUUID());
  }

  private static void writeAndSync(Path file, byte[] content) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      ByteBuffer bytes = ByteBuffer.wrap(content);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
      channel.force(true);
    }
  }
}
