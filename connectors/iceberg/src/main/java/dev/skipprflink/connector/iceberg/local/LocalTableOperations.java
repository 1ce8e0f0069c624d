package dev.skipprflink.connector.iceberg.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and commits one local table. A commit is the hard link that makes the next version. */
final class LocalTableOperations implements TableOperations {
  private static final Logger LOG = LoggerFactory.getLogger(LocalTableOperations.class);

  /** The text tells a version from the same number of a table that was dropped and made again. */
  private record Version(long number, String json, TableMetadata metadata) {}

  private final Path table;
  private final MetadataVersions versions;
  private final FileIO io = new LocalFileIO();
  private Version loaded;
  private boolean stale = true;

  LocalTableOperations(Path table) {
    this.table = table;
    this.versions = new MetadataVersions(table);
  }

  @Override
  public synchronized TableMetadata current() {
    if (stale) {
      return refresh();
    }
    return loaded == null ? null : loaded.metadata();
  }

  @Override
  public synchronized TableMetadata refresh() {
    try {
      long number = versions.newest();
      while (number > 0 && !load(number)) {
        number = versions.newest();
      }
      if (number == 0 && loaded != null) {
        throw new NoSuchTableException("The table in %s was dropped", table);
      }
    } catch (IOException e) {
      throw IoFailures.cannot("read the table in " + table, e);
    }
    stale = false;
    return current();
  }

  /** False if the version was superseded and deleted before it could be read. */
  private boolean load(long number) throws IOException {
    Path file = versions.file(number);
    String json;
    try {
      json = new String(Files.readAllBytes(file), UTF_8);
    } catch (NoSuchFileException e) {
      if (versions.newest() == number) {
        throw e;
      }
      return false;
    }
    if (loaded != null && loaded.number() == number && loaded.json().equals(json)) {
      return true;
    }
    // The committer may not have synced yet, and nobody may act on what a power cut can undo.
    DurableFiles.syncDirectory(versions.directory());
    TableMetadata metadata = parse(file, json);
    if (loaded != null && !Objects.equals(loaded.metadata().uuid(), metadata.uuid())) {
      throw new NoSuchTableException("The table in %s was dropped and created again", table);
    }
    loaded = new Version(number, json, metadata);
    return true;
  }

  private static TableMetadata parse(Path file, String json) {
    try {
      return TableMetadataParser.fromJson(file.toString(), json);
    } catch (RuntimeException e) {
      throw new SkipprException(
          "Cannot read " + file + ": it is not Iceberg table metadata. Restore it from a backup.",
          e);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Iceberg identifies a base by reference.
  public synchronized void commit(TableMetadata base, TableMetadata metadata) {
    if (base != refresh()) {
      throw lostRace();
    }
    if (base == metadata) {
      return;
    }
    long number = base == null ? 1 : loaded.number() + 1;
    String json = TableMetadataParser.toJson(metadata);
    Version next = new Version(number, json, parse(versions.file(number), json));
    stale = true;
    link(number, json.getBytes(UTF_8));
    loaded = next;
    try {
      requireNotRecycled(number);
      versions.updateHint();
    } catch (IOException | RuntimeException e) {
      throw new CommitStateUnknownException(
          e instanceof IOException failure ? cannotCommit(failure) : e);
    }
    tidy(number, metadata);
  }

  private void link(long number, byte[] json) {
    Path file = versions.file(number);
    try {
      DurableFiles.createDirectories(versions.directory());
    } catch (IOException e) {
      throw cannotCommit(e);
    }
    try {
      if (!DurableFiles.putIfAbsent(file, json)) {
        throw lostRace();
      }
    } catch (IOException e) {
      throw Files.notExists(file)
          ? cannotCommit(e)
          : new CommitStateUnknownException(cannotCommit(e));
    }
  }

  /** A paused committer can win a number that others have used and deleted since. */
  private void requireNotRecycled(long number) throws IOException {
    if (versions.newest() > number && Files.notExists(versions.file(number - 1))) {
      throw new IOException("version " + number + " was superseded during the commit");
    }
  }

  private void tidy(long number, TableMetadata metadata) {
    try {
      DurableFiles.deleteAbandoned(versions.directory());
      if (metadata.propertyAsBoolean(
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED_DEFAULT)) {
        versions.deleteBefore(number - Math.max(1, metadata.previousFiles().size()));
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot delete old metadata in {}", versions.directory(), e);
    }
  }

  private CommitFailedException lostRace() {
    return new CommitFailedException("Another commit to the table in %s came first", table);
  }

  private RuntimeException cannotCommit(IOException cause) {
    return IoFailures.cannot("commit to the table in " + table, cause);
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return versions.directory().resolve(fileName).toString();
  }

  @Override
  public LocationProvider locationProvider() {
    TableMetadata metadata = current();
    // A transaction that creates the table writes data files before there is any metadata.
    return metadata == null
        ? LocationProviders.locationsFor(table.toString(), Map.of())
        : LocationProviders.locationsFor(metadata.location(), metadata.properties());
  }
}
