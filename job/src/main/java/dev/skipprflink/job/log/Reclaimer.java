package dev.skipprflink.job.log;

import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.schema.TableNames;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Deletes the segments that nobody needs. Safe to run anywhere, at any time, and to kill. */
public final class Reclaimer {
  private final Log log;
  private final Clock clock;
  private final BlobStore blobs;

  public Reclaimer(Log log, Clock clock) {
    this.log = log;
    this.clock = clock;
    this.blobs = log.location().blobs();
  }

  /**
   * Reclaims the table's commits up to {@code deliveredThrough}, short of any that a reader has
   * pinned. That number must come from a marker that was read before this call: a reader who pins
   * later then loads a table that already holds those rows.
   *
   * @return whether all of them are reclaimed now
   */
  public boolean reclaim(String table, long deliveredThrough) {
    return reclaim(Map.of(table, deliveredThrough)).isEmpty();
  }

  /** The same for many tables, in one entry. Returns the tables that a pin holds back. */
  public Set<String> reclaim(Map<String, Long> deliveredThrough) {
    try {
      deleteReleased();
      Map<String, Long> due = new TreeMap<>(deliveredThrough);
      // Delivery does not close a deadletter: it stays until it is replayed or purged.
      due.replaceAll(
          (table, entry) ->
              TableNames.isDeadletters(table)
                  ? log.refresh().table(table).closedAndDeliveredThrough(entry)
                  : entry);
      Map<String, Long> through = new TreeMap<>(due);
      for (Pin.Lease lease : Pin.live(log.location(), clock)) {
        through.computeIfPresent(lease.table(), (table, entry) -> Math.min(entry, lease.after()));
      }
      log.forget(through);
      deleteReleased();
      due.entrySet()
          .removeIf(
              table -> !log.state().table(table.getKey()).hasCommitsThrough(table.getValue()));
      return due.keySet();
    } catch (IOException e) {
      throw log.cannot("clean up", e);
    }
  }

  /** Deletes the segments that no entry holds and that no epoch can still commit. */
  public void sweep() {
    try {
      // Listed first: a segment's epoch starts before the segment does, so the state knows it.
      List<String> segments = blobs.list(SegmentNames.FOLDER);
      LogState state = log.refresh();
      if (Pin.live(log.location(), clock).stream()
          .anyMatch(pin -> pin.after() < state.resetEntry())) {
        return; // The reader may be in the middle of rows that a reset dropped.
      }
      deleteReleased();
      for (String segment : segments) {
        if (!state.holds(segment) && isFenced(segment, state)) {
          blobs.delete(segment);
        }
      }
    } catch (IOException e) {
      throw log.cannot("clean up", e);
    }
  }

  private static boolean isFenced(String segment, LogState state) {
    return SegmentNames.isSegment(segment)
        && !(state.admits(state.epoch()) && SegmentNames.belongsTo(segment, state.epoch()));
  }

  private void deleteReleased() throws IOException {
    for (String segment : log.state().releasedSegments()) {
      blobs.delete(segment);
    }
  }
}
