package dev.skipprflink.connector.iceberg.local;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DurableFiles;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The numbered metadata files of one table, and the hint beside them. Versions start at 1.
 *
 * <p>The hint is written for other engines and never trusted here. The directory's listing says
 * which version is the newest, and stays right when old versions have been deleted.
 */
final class MetadataVersions {
  private static final Pattern FILE_NAME =
      Pattern.compile("v([1-9]\\d{0,17})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private final Path directory;

  MetadataVersions(Path table) {
    this.directory = table.resolve("metadata");
  }

  Path directory() {
    return directory;
  }

  Path file(long version) {
    return directory.resolve("v" + version + ".metadata.json");
  }

  /** The highest version, or 0 if there is no table. */
  long newest() throws IOException {
    NavigableSet<Long> versions = list();
    return versions.isEmpty() ? 0 : versions.last();
  }

  /** Looks again after each write, or a slow committer would undo a later one's hint. */
  void updateHint() throws IOException {
    for (long version = newest(); version > 0; version = newest()) {
      byte[] hint = Long.toString(version).getBytes(US_ASCII);
      if (Arrays.equals(hint, readHint())) {
        return;
      }
      // The hint must not outlive the version that it names.
      DurableFiles.syncDirectory(directory);
      DurableFiles.replace(hintFile(), hint);
    }
  }

  /** Deletes the oldest first: while a version exists, no later one has been deleted. */
  void deleteBefore(long version) throws IOException {
    for (long old : list().headSet(version)) {
      Files.deleteIfExists(file(old));
    }
  }

  private NavigableSet<Long> list() throws IOException {
    NavigableSet<Long> versions = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        Matcher name = FILE_NAME.matcher(file.getFileName().toString());
        if (!name.matches()) {
          continue;
        }
        if (name.group(2) != null || name.group(3) != null) {
          throw new SkipprException(
              "Cannot use "
                  + file
                  + ": compressed table metadata is not supported yet. Choose another namespace or warehouse.");
        }
        versions.add(Long.valueOf(name.group(1)));
      }
    } catch (NoSuchFileException e) {
      return versions;
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return versions;
  }

  private byte[] readHint() throws IOException {
    try {
      return Files.readAllBytes(hintFile());
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }

  private Path hintFile() {
    return directory.resolve("version-hint.text");
  }
}
