package dev.skipprflink.sql.scan;

import dev.skipprflink.connector.iceberg.LakeTable;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** Counts the files and segments that a scan reads and skips. */
public final class Reads {
  private Reads() {}

  /** Such as "files: 1 read, 3 skipped; segments: 0 read, 2 skipped". */
  public static String describe(PinnedTable table, List<Split> splits) {
    long files = distinct(splits, LakeSplit.class, split -> split.task().file().location());
    long segments = distinct(splits, LogSplit.class, LogSplit::number);
    long changes = table.tail().slices().stream().filter(slice -> slice.effect().changes()).count();
    return "files: "
        + counts(files, table.lake().map(Reads::files).orElse(0L))
        + "; segments: "
        + counts(segments, table.tail().slices().size())
        + (changes > 0 ? "; segments searched for changed keys: " + changes : "");
  }

  private static <S> long distinct(List<Split> splits, Class<S> kind, Function<S, ?> source) {
    return splits.stream().filter(kind::isInstance).map(kind::cast).map(source).distinct().count();
  }

  /** Another engine's snapshot need not count its files. */
  private static String counts(long read, long all) {
    return read + " read" + (all < 0 ? "" : ", " + (all - read) + " skipped");
  }

  private static long files(LakeTable lake) {
    Snapshot snapshot = lake.table().currentSnapshot();
    if (snapshot == null) {
      return 0;
    }
    return snapshot.summary() == null
        ? -1
        : Long.parseLong(
            snapshot.summary().getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "-1"));
  }
}
