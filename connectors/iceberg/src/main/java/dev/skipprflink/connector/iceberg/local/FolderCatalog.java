package dev.skipprflink.connector.iceberg.local;

import dev.skipprflink.connector.iceberg.WholeCatalog;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.io.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * The local catalog as a whole. A namespace is a folder of the warehouse, whose name has the levels
 * with dots between them. Its properties are in a hidden file there.
 */
public final class FolderCatalog implements WholeCatalog {
  private static final String PROPERTIES = ".namespace.json";
  private static final String DROPPED = ".dropped";

  private record Stored(Map<String, String> properties) {}

  private final Path warehouse;
  private final LocalCatalog tables;

  public FolderCatalog(Path warehouse) {
    this.warehouse = warehouse;
    this.tables = new LocalCatalog(warehouse);
  }

  @Override
  public List<Namespace> namespaces() {
    try {
      return DurableFiles.list(warehouse).stream()
          .map(name -> Namespace.of(name.split("\\.", -1)))
          .filter(this::exists)
          .toList();
    } catch (IOException e) {
      throw IoFailures.cannot("list the namespaces in " + warehouse, e);
    }
  }

  @Override
  public Map<String, String> properties(Namespace namespace) {
    if (!exists(namespace)) {
      throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }
    Path file = folder(namespace).resolve(PROPERTIES);
    try {
      return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          ? StoredJson.read(Files.readAllBytes(file), Stored.class, file.toString()).properties()
          : Map.of();
    } catch (IOException e) {
      throw IoFailures.cannot("read " + file, e);
    }
  }

  @Override
  public synchronized void createNamespace(Namespace namespace, Map<String, String> properties) {
    Path folder = folder(namespace);
    try {
      if (exists(namespace) || Files.isRegularFile(folder)) {
        throw new AlreadyExistsException("Namespace already exists: %s", namespace);
      }
      DurableFiles.createDirectories(folder);
      store(namespace, properties);
      Files.deleteIfExists(folder.resolve(DROPPED));
      DurableFiles.syncDirectory(folder);
    } catch (IOException e) {
      throw IoFailures.cannot("create " + folder, e);
    }
  }

  @Override
  public synchronized void changeProperties(
      Namespace namespace, Map<String, String> set, Set<String> removed) {
    Map<String, String> properties = new TreeMap<>(properties(namespace));
    properties.putAll(set);
    properties.keySet().removeAll(removed);
    try {
      store(namespace, properties);
    } catch (IOException e) {
      throw IoFailures.cannot("write to " + folder(namespace), e);
    }
  }

  /** Files that tables left when they were dropped without a purge stay, in a marked folder. */
  @Override
  public synchronized void dropNamespace(Namespace namespace) {
    Path folder = folder(namespace);
    try {
      DurableFiles.replace(folder.resolve(DROPPED), new byte[0]);
      Files.deleteIfExists(folder.resolve(PROPERTIES));
      try (Stream<Path> left = Files.list(folder)) {
        if (left.count() > 1) {
          return;
        }
      }
      Files.delete(folder.resolve(DROPPED));
      Files.delete(folder);
      DurableFiles.syncDirectory(warehouse);
    } catch (IOException e) {
      throw IoFailures.cannot("remove " + folder, e);
    }
  }

  @Override
  public List<TableIdentifier> tables(Namespace namespace) {
    return tables.listTables(Namespace.of(namespace.toString())).stream()
        .map(table -> TableIdentifier.of(namespace, table.name()))
        .toList();
  }

  @Override
  public Table load(TableIdentifier table) {
    return tables.loadTable(flat(table));
  }

  @Override
  public Catalog.TableBuilder build(TableIdentifier table, Schema schema) {
    return tables.buildTable(flat(table), schema);
  }

  @Override
  public boolean drop(TableIdentifier table, boolean purge) {
    return tables.dropTable(flat(table), purge);
  }

  @Override
  public void rename(TableIdentifier from, TableIdentifier to) {
    throw new UnsupportedOperationException(
        "A local table is named by its folder, and cannot be renamed. Create a new table instead.");
  }

  @Override
  public void requireRoom(TableIdentifier table) {
    Path folder = folder(table.namespace()).resolve(table.name());
    try {
      if (Files.isRegularFile(folder)
          || !Set.of("data", "metadata").containsAll(DurableFiles.list(folder))) {
        throw new AlreadyExistsException(
            "Table already exists, or other files do, in %s. Choose another name.", folder);
      }
    } catch (IOException e) {
      throw IoFailures.cannot("list " + folder, e);
    }
  }

  @Override
  public boolean canRename() {
    return false;
  }

  private boolean exists(Namespace namespace) {
    Path folder = folder(namespace);
    return Files.isDirectory(folder)
        && (Files.notExists(folder.resolve(DROPPED)) || !tables(namespace).isEmpty());
  }

  private void store(Namespace namespace, Map<String, String> properties) throws IOException {
    DurableFiles.replace(
        folder(namespace).resolve(PROPERTIES),
        StoredJson.write(new Stored(new TreeMap<>(properties))));
  }

  private Path folder(Namespace namespace) {
    return warehouse.resolve(namespace.toString());
  }

  private static TableIdentifier flat(TableIdentifier table) {
    return TableIdentifier.of(Namespace.of(table.namespace().toString()), table.name());
  }
}
