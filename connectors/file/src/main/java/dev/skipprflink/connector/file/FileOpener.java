package dev.skipprflink.connector.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Opens the file that a part was planned from, also if it has been renamed since. */
final class FileOpener {
  private final Folder folder;

  /** The latest listing, by inode. One serves for all the files that moved before it was made. */
  private Map<String, ListedFile> listed;

  private long listedMicros;

  FileOpener(Folder folder) {
    this.folder = folder;
  }

  record Opened(Path path, FileChannel channel) {}

  /** Empty if the source no longer has that content. */
  Optional<Opened> open(FilePart part) throws IOException {
    Fingerprint wanted = part.note().fingerprint();
    Optional<Opened> opened = openIfSame(part.file(), wanted);
    if (opened.isPresent() || wanted.inode().isEmpty()) {
      return opened;
    }
    if (listed != null) {
      ListedFile moved = listed.get(wanted.inode());
      opened = moved == null ? opened : openIfSame(moved.path(), wanted);
      boolean listedAfterChange =
          moved == null || moved.modifiedMicros() != wanted.modifiedMicros();
      if (opened.isPresent() || (listedAfterChange && listedMicros > wanted.modifiedMicros())) {
        return opened;
      }
    }
    listedMicros = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    listed =
        folder.list().stream()
            .collect(Collectors.toMap(ListedFile::inode, file -> file, (first, link) -> first));
    ListedFile moved = listed.get(wanted.inode());
    return moved == null ? Optional.empty() : openIfSame(moved.path(), wanted);
  }

  private static Optional<Opened> openIfSame(Path path, Fingerprint wanted) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(path);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    boolean same = false;
    try {
      same = wanted.isPrefixOf(channel);
    } finally {
      if (!same) {
        channel.close();
      }
    }
    return same ? Optional.of(new Opened(path, channel)) : Optional.empty();
  }
}
