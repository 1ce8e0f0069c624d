package dev.skipprflink.sql.serve;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table's operations, with another way to its files. */
record FencedOperations(TableOperations table, FileIO io) implements TableOperations {
  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    table.commit(base, next);
  }

  @Override
  public String metadataFileLocation(String name) {
    return table.metadataFileLocation(name);
  }

  /** A table's properties can name a class to load for this, and the server writes no data. */
  @Override
  public LocationProvider locationProvider() {
    throw new UnsupportedOperationException("The server writes no data files");
  }
}
