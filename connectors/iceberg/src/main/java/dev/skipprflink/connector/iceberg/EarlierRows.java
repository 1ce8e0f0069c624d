package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.upkeep.Stamp;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** How many rows a table had before a log's first delivery: at its adoption, or at a reset. */
public final class EarlierRows {
  private EarlierRows() {}

  /**
   * Empty if the snapshots no longer tell, or if another pipeline fills the table too.
   *
   * @param delivered how many rows the log has delivered since it began or was reset
   */
  public static OptionalLong of(LakeTable lake, String pipeline, long delivered, boolean wasReset) {
    Table table = lake.table();
    if (lake.hasAnotherMarker()) {
      return OptionalLong.empty();
    }
    if (table.currentSnapshot() == null || (!wasReset && !lake.isForeign())) {
      return OptionalLong.of(0);
    }
    if (delivered == 0) {
      return rows(table.currentSnapshot(), 0);
    }
    long seen = 0;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.summary() != null
          && pipeline.equals(snapshot.summary().get(IcebergDestination.SUMMARY_PIPELINE))) {
        long added = figure(snapshot, SnapshotSummary.ADDED_RECORDS_PROP, 0);
        seen += added;
        if (seen == delivered) {
          return rows(snapshot, added);
        }
      }
    }
    return wasReset
        ? OptionalLong.empty()
        : lastAdopted(table).map(snapshot -> rows(snapshot, 0)).orElse(OptionalLong.empty());
  }

  /** Expiry spares the snapshots that a table came with. */
  private static Optional<Snapshot> lastAdopted(Table table) {
    return Stamp.FIRST_DELIVERY
        .read(table)
        .flatMap(
            millis ->
                StreamSupport.stream(table.snapshots().spliterator(), false)
                    .filter(snapshot -> snapshot.timestampMillis() < millis)
                    .max(Comparator.comparingLong(Snapshot::timestampMillis)));
  }

  /** Beside delete files, a summary's total is only an upper bound. */
  private static OptionalLong rows(Snapshot snapshot, long added) {
    long total = figure(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP, -1);
    return total < 0 || figure(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0) > 0
        ? OptionalLong.empty()
        : OptionalLong.of(total - added);
  }

  private static long figure(Snapshot snapshot, String name, long absent) {
    return snapshot.summary() == null
        ? absent
        : PropertyUtil.propertyAsLong(snapshot.summary(), name, absent);
  }
}
