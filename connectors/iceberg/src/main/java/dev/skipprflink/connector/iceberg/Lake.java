package dev.skipprflink.connector.iceberg;

import java.io.Serializable;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** An Iceberg catalog, as settings that can travel in a job graph. */
interface Lake extends Serializable {
  /** A catalog that caches nothing. */
  Catalog catalog();

  /** Where the table is, for messages. */
  String describe(TableIdentifier table);

  /** Mends what a crash in the middle of a commit may have left for other engines to trip on. */
  default void repair(TableIdentifier table) {}
}
