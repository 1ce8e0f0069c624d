package dev.skipprflink.connector.iceberg.local;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A catalog on a local disk, in the layout of Iceberg's Hadoop catalog: {@code
 * <warehouse>/<namespace>/<table>/metadata/v<N>.metadata.json}. Unlike that one it lets exactly one
 * process win each version, and a commit survives a power cut.
 *
 * <p>A namespace has one level. Reading creates nothing. Locations are plain absolute paths, since
 * readers disagree about {@code %} and {@code #} in a {@code file:} URI.
 */
public final class LocalCatalog extends BaseMetastoreCatalog {
  private final Path warehouse;

  public LocalCatalog(Path warehouse) {
    this.warehouse = warehouse.toAbsolutePath().normalize();
  }

  @Override
  public String name() {
    return "local";
  }

  /** Sorted by name. A missing namespace has no tables; an unreadable one is an error. */
  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    if (!isValid(namespace)) {
      return List.of();
    }
    Path directory = warehouse.resolve(namespace.level(0));
    List<TableIdentifier> tables = new ArrayList<>();
    try {
      for (String name : DurableFiles.list(directory)) {
        Path table = directory.resolve(name);
        if (isValid(name)
            && !Files.isRegularFile(table)
            && new MetadataVersions(table).newest() > 0) {
          tables.add(TableIdentifier.of(namespace, name));
        }
      }
    } catch (IOException e) {
      throw IoFailures.cannot("list the tables in " + directory, e);
    }
    return tables;
  }

  @Override
  public TableBuilder buildTable(TableIdentifier identifier, Schema schema) {
    requireValid(identifier);
    return super.buildTable(identifier, schema);
  }

  /** The table vanishes in one step. Without {@code purge} its data files stay. */
  @Override
  public boolean dropTable(TableIdentifier identifier, boolean purge) {
    if (!isValidIdentifier(identifier)) {
      return false;
    }
    Path table = directory(identifier);
    try {
      MetadataVersions versions = new MetadataVersions(table);
      if (versions.newest() == 0) {
        return false;
      }
      Path doomed = purge ? table : versions.directory();
      Path hidden = doomed.resolveSibling(".dropped-" + UUID.randomUUID());
      Files.move(doomed, hidden, StandardCopyOption.ATOMIC_MOVE);
      DurableFiles.syncDirectory(hidden.getParent());
      deleteTree(hidden);
      return true;
    } catch (IOException e) {
      throw IoFailures.cannot("drop the table in " + table, e);
    }
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw new SkipprException(
        "Cannot rename "
            + from
            + ": a local table is named by its folder, which its metadata refers to. Create a new table instead.");
  }

  /**
   * Points {@code version-hint.text} at the newest version, if it does not already. Other engines
   * trust the hint, and a crash during a commit can leave it behind. A missing table is left alone.
   */
  public void repairVersionHint(TableIdentifier identifier) {
    Path table = directory(identifier);
    try {
      new MetadataVersions(table).updateHint();
    } catch (IOException e) {
      throw IoFailures.cannot("update the version hint of the table in " + table, e);
    }
  }

  @Override
  protected boolean isValidIdentifier(TableIdentifier identifier) {
    return isValid(identifier.namespace()) && isValid(identifier.name());
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier identifier) {
    return new LocalTableOperations(directory(identifier));
  }

  @Override
  protected String defaultWarehouseLocation(TableIdentifier identifier) {
    return directory(identifier).toString();
  }

  private Path directory(TableIdentifier identifier) {
    requireValid(identifier);
    return warehouse.resolve(identifier.namespace().level(0)).resolve(identifier.name());
  }

  private void requireValid(TableIdentifier identifier) {
    if (!isValidIdentifier(identifier)) {
      throw new SkipprException(
          "Cannot keep a table named '"
              + identifier
              + "' in "
              + warehouse
              + ": it needs one namespace and one name, neither of which starts with a dot or holds a slash.");
    }
  }

  private static boolean isValid(Namespace namespace) {
    return namespace.length() == 1 && isValid(namespace.level(0));
  }

  private static boolean isValid(String name) {
    return !name.isEmpty()
        && !name.startsWith(".")
        && name.chars().noneMatch(c -> c == '/' || c == '\\' || c == 0);
  }

  private static void deleteTree(Path root) throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
