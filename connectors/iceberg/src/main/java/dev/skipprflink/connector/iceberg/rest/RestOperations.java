package dev.skipprflink.connector.iceberg.rest;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A REST table's operations, with our way to its files.
 *
 * <p>Iceberg's client sends a commit again after some failures. If the first one landed, the second
 * is refused as a conflict, and Iceberg may then delete manifests that are live. So after any
 * failure this asks the table whether it has the commit's snapshot.
 */
record RestOperations(TableOperations remote, FileIO io, RestFailures failures)
    implements TableOperations {
  @Override
  public TableMetadata current() {
    return remote.current();
  }

  @Override
  public TableMetadata refresh() {
    return failures.during(remote::refresh);
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    try {
      remote.commit(base, next);
    } catch (RuntimeException failure) {
      if (hasLanded(base, next, failure)) {
        return;
      }
      if (failure instanceof CommitFailedException) {
        throw new CommitFailedException("%s", failures.quoted(failure));
      }
      // The request may still be on its way, so nothing may be deleted.
      throw new CommitStateUnknownException(failures.ofLoadedTable(failure));
    }
  }

  @Override
  public String metadataFileLocation(String name) {
    return remote.metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return remote.locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return new RestOperations(remote.temp(uncommitted), io, failures);
  }

  private boolean hasLanded(TableMetadata base, TableMetadata next, RuntimeException failure) {
    Snapshot added = next.currentSnapshot();
    if (added == null || base.snapshot(added.snapshotId()) != null) {
      return false;
    }
    try {
      return remote.refresh().snapshot(added.snapshotId()) != null;
    } catch (RuntimeException e) {
      throw new CommitStateUnknownException(
          failures.ofLoadedTable(failure instanceof CommitFailedException ? e : failure));
    }
  }
}
