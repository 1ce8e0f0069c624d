package dev.skipprflink.connector.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * All of a sink's catalog, where a pipeline sees only its own namespace. It guards nothing, and
 * fails with Iceberg's exceptions. No level of a namespace may hold a dot.
 */
public interface WholeCatalog {
  /** Those that are stored, at any depth. A parent need not be among them. */
  List<Namespace> namespaces();

  Map<String, String> properties(Namespace namespace);

  void createNamespace(Namespace namespace, Map<String, String> properties);

  void changeProperties(Namespace namespace, Map<String, String> set, Set<String> removed);

  /** The namespace must be empty. */
  void dropNamespace(Namespace namespace);

  /** A missing namespace has none. */
  List<TableIdentifier> tables(Namespace namespace);

  Table load(TableIdentifier table);

  Catalog.TableBuilder build(TableIdentifier table, Schema schema);

  /** A purge deletes no file outside the table's folder, unless another server carries it out. */
  boolean drop(TableIdentifier table, boolean purge);

  void rename(TableIdentifier from, TableIdentifier to);

  /** Runs a call of one of {@link #build}'s builders, and keeps secrets out of its failure. */
  default <T> T building(Supplier<T> call) {
    return call.get();
  }

  /** Refuses a new table whose purge would take other files with it. */
  default void requireRoom(TableIdentifier table) {}

  default boolean canHold(Namespace namespace) {
    return true;
  }

  default boolean canRename() {
    return true;
  }
}
