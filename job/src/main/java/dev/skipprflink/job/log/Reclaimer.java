package dev.skipprflink.job.log;

import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.schema.TableNames;
import java.io.IOException;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the segments that nobody needs. Safe to run anywhere, at any time, and to kill. */
public final class Reclaimer {
  /** In place of a marker's number, for deadletters that no sink waits for. */
  public static final long NO_DESTINATION = Long.MAX_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);

  private final Log log;
  private final Clock clock;
  private final BlobStore blobs;

  /** The last of the log's lists of released segments that is known to be deleted. */
  private List<String> deleted = List.of();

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
      if (!log.state().releasedSegments().equals(deleted)) {
        deleteReleased(blobs.list(SegmentNames.FOLDER)); // A crash may have left some.
      }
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
      Map<String, Long> delivered = new TreeMap<>(deliveredThrough);
      delivered.values().removeIf(entry -> entry == NO_DESTINATION);
      log.forget(through, delivered);
      deleteReleased(log.state().releasedSegments());
      due.entrySet()
          .removeIf(
              table -> !log.state().table(table.getKey()).hasCommitsThrough(table.getValue()));
      return due.keySet();
    } catch (IOException e) {
      throw log.location().cannot("clean up", e);
    }
  }

  /** Deletes the segments that no entry holds and that no epoch can still commit. */
  public void sweep() {
    try {
      // Listed first: a segment's epoch starts before the segment does, so the state knows it.
      List<String> segments = blobs.list(SegmentNames.FOLDER);
      List<BlobStore.Unfinished> uploads = unfinishedUploads();
      LogState state = log.refresh();
      discardFenced(uploads, state);
      if (Pin.live(log.location(), clock).stream()
          .anyMatch(pin -> pin.after() < state.startOf(pin.table()))) {
        return; // The reader may be in the middle of rows that a reset dropped.
      }
      Set<String> released = new HashSet<>(state.releasedSegments());
      blobs.deleteAll(
          segments.stream()
              .filter(
                  segment ->
                      released.contains(segment)
                          || (!state.holds(segment) && isFenced(segment, state)))
              .toList());
    } catch (IOException e) {
      throw log.location().cannot("clean up", e);
    }
  }

  private static boolean isFenced(String segment, LogState state) {
    return SegmentNames.isSegment(segment)
        && !(state.isWriting() && SegmentNames.belongsTo(segment, state.epoch()));
  }

  /** Asks to delete only what may exist, so that an idle pipeline sends a store no writes. */
  private void deleteReleased(List<String> mayExist) throws IOException {
    List<String> released = log.state().releasedSegments();
    if (!released.equals(deleted)) {
      Set<String> names = new HashSet<>(released);
      blobs.deleteAll(mayExist.stream().filter(names::contains).toList());
      deleted = released;
    }
  }

  /** They only cost money, so a store that will not list or discard them stops no run. */
  private List<BlobStore.Unfinished> unfinishedUploads() {
    try {
      return blobs.listUnfinished(SegmentNames.FOLDER);
    } catch (IOException e) {
      LOG.info("Unfinished uploads are not swept. {}", e.getMessage());
      return List.of();
    }
  }

  private static void discardFenced(List<BlobStore.Unfinished> uploads, LogState state) {
    for (BlobStore.Unfinished upload : uploads) {
      try {
        if (isFenced(upload.name(), state)) {
          upload.discard();
        }
      } catch (IOException e) {
        LOG.info("An unfinished upload stays. {}", e.getMessage());
      }
    }
  }
}
