package dev.skipprflink.connector.iceberg.upkeep;

import dev.skipprflink.connector.iceberg.UpkeepSettings;
import dev.skipprflink.connector.iceberg.keyed.CommitTurns;
import java.time.Clock;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One commit that swaps files for those that they were merged into. */
final class Replacement {
  private static final Logger LOG = LoggerFactory.getLogger(Replacement.class);
  private static final String WIDENED = "a column was widened";

  private final Table table;
  private final UpkeepSettings settings;
  private final Clock clock;
  private final String description;
  private final Snapshot base;
  private final Schema planned;
  private final long begunMillis;
  private final List<Merge> merges = new CopyOnWriteArrayList<>();

  /**
   * What Iceberg wants deleted. A commit whose reply was lost fails its own retry, after which
   * Iceberg would delete manifests that are live. So these go only after a success.
   */
  private final Queue<String> discarded = new ConcurrentLinkedQueue<>();

  /** Starts from the table's current snapshot, which the files must be planned on. */
  Replacement(Table table, UpkeepSettings settings, Clock clock, String description) {
    this.table = table;
    this.settings = settings;
    this.clock = clock;
    this.description = description;
    this.base = table.currentSnapshot();
    this.planned = table.schema();
    this.begunMillis = clock.millis();
  }

  /** Several threads may call this at once. */
  void add(Merge merge) {
    merges.add(merge);
  }

  /**
   * False if there was nothing, or if another writer has changed those files meanwhile in a way
   * that cannot be carried over. What was written is then left to the removal of orphans, which
   * alone can be sure that it is unused.
   */
  boolean commit() {
    if (merges.isEmpty()) {
      return false;
    }
    boolean committed =
        merges.stream().allMatch(merge -> merge.origins().isPresent())
            ? CommitTurns.take(description, this::commitWithLateDeletes)
            : commitSwaps(merges.stream().map(Swap::of).toList(), base);
    if (committed) {
      Deletions.delete(table.io(), discarded);
    }
    return committed;
  }

  private boolean commitWithLateDeletes() {
    table.refresh();
    Snapshot current = table.currentSnapshot();
    if (current == null || !SnapshotUtil.isAncestorOf(table, base.snapshotId())) {
      return giveWay("the table was rolled back");
    }
    if (isWidened()) {
      return giveWay(WIDENED);
    }
    List<Swap> swaps = new LateDeletes(table, merges).swaps();
    return swaps.isEmpty() ? giveWay("files were removed") : commitSwaps(swaps, current);
  }

  /** {@code seen} is the newest snapshot whose deletes the swaps account for. */
  private boolean commitSwaps(List<Swap> swaps, Snapshot seen) {
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(seen.snapshotId())
            // So that equality deletes that are committed meanwhile apply to the new files too.
            .dataSequenceNumber(base.sequenceNumber())
            .deleteWith(discarded::add)
            .validateWith(
                ancestors -> {
                  OrphanFence.check(table, settings, begunMillis, clock, description);
                  ValidationException.check(!isWidened(), WIDENED);
                  return true;
                });
    swaps.forEach(swap -> swap.applyTo(rewrite));
    try {
      rewrite.commit();
    } catch (ValidationException | CommitFailedException e) {
      return giveWay(e.getMessage());
    }
    LOG.info(
        "Compacted {} files of {} into {}",
        swaps.stream().mapToInt(swap -> swap.removed().size()).sum(),
        description,
        swaps.stream().filter(swap -> swap.added().isPresent()).count());
    return true;
  }

  private boolean isWidened() {
    return NarrowBounds.wasPromoted(planned, table.schema());
  }

  private boolean giveWay(String why) {
    LOG.info("The compaction of {} gave way to another writer: {}", description, why);
    return false;
  }
}
