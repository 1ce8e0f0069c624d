package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.Check;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** An Iceberg catalog, as settings that can travel in a job graph. */
interface Lake extends Serializable {
  /**
   * A catalog that caches nothing, and in which a missing namespace has no tables. Never closed.
   */
  Catalog catalog();

  /**
   * Begins a new table, and first creates whatever the catalog needs for it. Nothing else creates.
   */
  default Transaction create(TableIdentifier table, Schema schema, Map<String, String> properties) {
    return catalog().buildTable(table, schema).withProperties(properties).createTransaction();
  }

  /** With {@code purge} its files go too. */
  default void drop(TableIdentifier table, boolean purge) {
    catalog().dropTable(table, purge);
  }

  /** Names the table, for messages. The files of an adopted one may lie outside the warehouse. */
  String describe(TableIdentifier table);

  /** Mends what a crash in the middle of a commit may have left for other engines to trip on. */
  default void repair(TableIdentifier table) {}

  /** The warehouse, if it is on a machine's own disk. */
  default Optional<Path> localPath() {
    return Optional.empty();
  }

  /** Tries the catalog and the storage, for tables in this namespace. */
  default List<Check> probe(String namespace) {
    return List.of();
  }
}
