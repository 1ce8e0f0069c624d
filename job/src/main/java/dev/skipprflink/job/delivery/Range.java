package dev.skipprflink.job.delivery;

import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.TableSchema;
import java.io.Serializable;

/**
 * Consecutive commits of one table, delivered in one atomic step.
 *
 * @param sequence counts the table's ranges within one attempt, from zero
 * @param from the marker that the table must have, or null for none
 * @param parts how many parts it was cut into
 * @param truncates whether it removes all earlier rows
 * @param changes null, unless it holds changes. It is then one part.
 */
record Range(
    String table,
    long sequence,
    Marker from,
    Marker to,
    int parts,
    boolean truncates,
    Changes changes)
    implements Serializable {
  record Changes(Tail tail, TableSchema schema) implements Serializable {}

  Range(String table, long sequence, Marker from, Marker to, int parts) {
    this(table, sequence, from, to, parts, false, null);
  }

  /** At most this many are held for its {@link #removal}. */
  long keysToFold() {
    return truncates || changes == null ? 0 : changes.tail().changes();
  }

  /** Reads the log for it, if need be. */
  Removal removal(LogLocation log) {
    if (truncates) {
      return new Removal.Everything();
    }
    return changes == null
        ? new Removal.Nothing()
        : new Removal.Keys(Fold.of(log, changes.tail()), changes.schema());
  }

  /** A segment is rightly gone if another delivery, or a reset, got there first. */
  RuntimeException explain(DamagedException missing, Slice slice, LogLocation log, Routes routes) {
    long after = from == null ? 0 : from.entry().number();
    boolean stillHeld =
        Log.open(log).state().table(table).commitsAfter(after).stream()
            .anyMatch(commit -> commit.slices().contains(slice));
    return stillHeld ? missing : new MarkerMovedException(routes.sinkOf(table).describe(table));
  }
}
