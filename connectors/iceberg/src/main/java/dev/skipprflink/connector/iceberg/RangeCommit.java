package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.iceberg.keyed.CommitTurns;
import dev.skipprflink.connector.iceberg.keyed.KeyRemoval;
import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.connector.iceberg.upkeep.NarrowBounds;
import dev.skipprflink.connector.iceberg.upkeep.OrphanFence;
import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.log.Marker;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one atomic step that adds a range's files to a table, removes the rows that they replace, and
 * moves the marker. It always makes a snapshot, since that is all that some catalogs check.
 */
final class RangeCommit {
  static final String SUMMARY_ENTRIES = "skippr.wal-slices";

  private static final Logger LOG = LoggerFactory.getLogger(RangeCommit.class);
  private static final int MAX_LOOKS = 10;

  /** The snapshot in which the rows to remove were found is no longer the current one. */
  private static final class OvertakenException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final PipelineProperties properties;
  private final UpkeepSettings upkeep;
  private final String description;
  private final Optional<Marker> from;
  private final Marker to;
  private final List<DataFile> files;
  private final long begunMillis;

  RangeCommit(
      PipelineProperties properties,
      UpkeepSettings upkeep,
      String description,
      Optional<Marker> from,
      Marker to,
      List<String> parts) {
    this.properties = properties;
    this.upkeep = upkeep;
    this.description = description;
    this.from = from;
    this.to = to;
    this.files = parts.stream().flatMap(part -> PartFiles.of(part).stream()).toList();
    this.begunMillis = Math.min(System.currentTimeMillis(), PartFiles.begunMillis(parts));
  }

  /** What a snapshot's summary says of the marker that came with it. */
  static String entries(Marker through) {
    return through.logId() + ":" + through.entry().number();
  }

  /** The loader gives the table's newest version. */
  void run(Supplier<LakeTable> loader, Removal removal) {
    if (removal instanceof Removal.Keys keys) {
      KeyRemoval search = new KeyRemoval(keys.fold());
      untilNotOvertaken(() -> replaceKeys(current(loader), keys, search));
    } else if (removal instanceof Removal.Everything) {
      untilNotOvertaken(() -> replaceAll(current(loader).table()));
    } else {
      Transaction transaction = loader.get().table().newTransaction();
      publish(transaction, append(transaction), current -> {});
    }
  }

  private LakeTable current(Supplier<LakeTable> loader) {
    LakeTable target = loader.get();
    checkMarker(target.table());
    return target;
  }

  private void untilNotOvertaken(Runnable attempt) {
    CommitTurns.take(
        description,
        () -> {
          for (int look = 0; look < MAX_LOOKS; look++) {
            try {
              attempt.run();
              return null;
            } catch (OvertakenException e) {
              LOG.debug("Another writer committed to {} first", description, e);
            }
          }
          throw new TransientException(
              "Cannot commit to "
                  + description
                  + ": another writer came first "
                  + MAX_LOOKS
                  + " times in a row. Run the command again.");
        });
  }

  private void replaceKeys(LakeTable target, Removal.Keys keys, KeyRemoval search) {
    Table table = target.table();
    TableKey.requireFormat(table, description);
    Optional<Long> searched = snapshotId(table);
    List<KeyRemoval.Edit> edits =
        search.plan(table, target.fields(keys.schema(), keys.fold().columns()));
    Transaction transaction = table.newTransaction();
    if (edits.isEmpty()) {
      publish(transaction, append(transaction), unchangedSince(searched));
      return;
    }
    RowDelta delta = transaction.newRowDelta();
    filesFor(table).forEach(delta::addRows);
    edits.forEach(edit -> edit.applyTo(delta));
    publish(transaction, delta, unchangedSince(searched));
  }

  private void replaceAll(Table table) {
    Transaction transaction = table.newTransaction();
    if (!LakeTable.hasRows(table)) {
      new Ownership(properties).claim(transaction);
      publish(transaction, append(transaction), unchangedSince(snapshotId(table)));
      return;
    }
    new Ownership(properties).requireOwnRows(table, description);
    OverwriteFiles overwrite =
        transaction.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    filesFor(table).forEach(overwrite::addFile);
    publish(transaction, overwrite, unchangedSince(snapshotId(table)));
  }

  private AppendFiles append(Transaction transaction) {
    AppendFiles append = transaction.newAppend();
    filesFor(transaction.table()).forEach(append::appendFile);
    return append;
  }

  /** A column may have been promoted since they were written. */
  private List<DataFile> filesFor(Table table) {
    return NarrowBounds.widen(files, table);
  }

  private void publish(Transaction transaction, SnapshotUpdate<?> update, Consumer<Table> check) {
    Schema before = transaction.table().schema();
    update.set(IcebergDestination.SUMMARY_PIPELINE, properties.pipeline().name());
    update.set(SUMMARY_ENTRIES, entries(to));
    // This runs again whenever Iceberg retries on a newer version. It throws exceptions of ours,
    // because after a ValidationException Iceberg would delete manifests that may be live.
    update.validateWith(
        ancestors -> {
          checkMarker(transaction.table());
          OrphanFence.check(
              transaction.table(), upkeep, begunMillis, Clock.systemUTC(), description);
          check.accept(transaction.table());
          if (NarrowBounds.wasPromoted(before, transaction.table().schema())) {
            throw new TransientException(
                "Cannot commit to "
                    + description
                    + ": a column was widened meanwhile. Run the command again.");
          }
          return true;
        });
    update.commit();
    UpdateProperties stored = transaction.updateProperties();
    properties.setMarker(stored, to);
    new Ownership(properties).endOthers(transaction.table(), stored);
    stored.commit();
    transaction.commitTransaction();
  }

  private void checkMarker(Table table) {
    if (!properties.marker(table.properties(), description).equals(from)) {
      throw new MarkerMovedException(description);
    }
  }

  /** Any other snapshot is a conflict: it may have moved, added or deleted one of the rows. */
  private static Consumer<Table> unchangedSince(Optional<Long> searched) {
    return current -> {
      if (!snapshotId(current).equals(searched)) {
        throw new OvertakenException();
      }
    };
  }

  private static Optional<Long> snapshotId(Table table) {
    return Optional.ofNullable(table.currentSnapshot()).map(Snapshot::snapshotId);
  }
}
