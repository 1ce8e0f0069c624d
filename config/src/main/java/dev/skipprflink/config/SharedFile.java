package dev.skipprflink.config;

import dev.skipprflink.config.document.TextFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Updates a small file atomically. Of two updates at once, the later sees the earlier's result. */
final class SharedFile {
  enum Outcome {
    CREATED,
    UPDATED,
    UNCHANGED
  }

  private static final int MAX_LINKS = 40;

  private SharedFile() {}

  /**
   * A missing file counts as empty. The update may run more than once, and must not open the file,
   * which would release the lock. Synchronized, because a file lock excludes only other processes.
   */
  static synchronized Outcome update(Path named, UnaryOperator<byte[]> update) throws IOException {
    Path file = followLinks(named);
    Optional<Outcome> outcome = Optional.empty();
    while (outcome.isEmpty()) {
      outcome = Files.notExists(file) ? create(file, update) : replace(file, update);
    }
    return outcome.get();
  }

  private static Optional<Outcome> create(Path file, UnaryOperator<byte[]> update)
      throws IOException {
    byte[] content = update.apply(new byte[0]);
    Files.createDirectories(followLinks(file.resolveSibling("")));
    Path draft = draftOf(file);
    try {
      write(Files.createFile(draft), content);
      publishIfAbsent(draft, file);
      return Optional.of(Outcome.CREATED);
    } catch (FileAlreadyExistsException anotherWasFirst) {
      return Optional.empty();
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void publishIfAbsent(Path draft, Path file) throws IOException {
    try {
      Files.createLink(file, draft);
    } catch (FileSystemException | UnsupportedOperationException takenOrNoHardLinks) {
      Files.move(draft, file);
    }
  }

  private static Optional<Outcome> replace(Path file, UnaryOperator<byte[]> update)
      throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
    List<Object> opened = identity(file);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      channel.lock();
      if (!identity(file).equals(opened)) {
        return Optional.empty();
      }
      byte[] before = Channels.newInputStream(channel).readNBytes(TextFile.MAX_BYTES + 1);
      byte[] after = update.apply(before);
      if (Arrays.equals(before, after)) {
        return Optional.of(Outcome.UNCHANGED);
      }
      Path draft = draftOf(file);
      try {
        createLike(file, draft);
        write(draft, after);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      return Optional.of(Outcome.UPDATED);
    }
  }

  /** With the time and size, since a deleted file's inode is soon used again. */
  private static List<Object> identity(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
  }

  private static void createLike(Path file, Path draft) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (view == null) {
      Files.createFile(draft);
      return;
    }
    PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
    Files.createFile(draft, PosixFilePermissions.asFileAttribute(old.permissions()));
    view.setPermissions(old.permissions());
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException ignored) {
      // Only root may give a file away; for anyone else it becomes theirs, as with an editor.
    }
  }

  private static void write(Path draft, byte[] content) throws IOException {
    Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
  }

  private static Path draftOf(Path file) {
    return file.resolveSibling(".skipprd-" + UUID.randomUUID() + ".tmp");
  }

  /** Unlike {@link Path#toRealPath}, this also follows a link to a file that is yet to be made. */
  private static Path followLinks(Path named) throws IOException {
    Path file = named;
    for (int links = 0; Files.isSymbolicLink(file); links++) {
      if (links == MAX_LINKS) {
        throw new FileSystemException(named.toString(), null, "its links form a loop");
      }
      file = file.resolveSibling(Files.readSymbolicLink(file));
    }
    return file;
  }
}
