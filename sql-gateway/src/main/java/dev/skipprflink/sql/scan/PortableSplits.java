package dev.skipprflink.sql.scan;

import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.table.Folds;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans splits that any process can read. The usual ones find their folds only in this one. */
public final class PortableSplits {
  /** The reader's heap is unknown, and each of its slots may hold a fold. */
  private static final long MAX_FOLD_BYTES = 128L << 20;

  private static final int HEAP_PARTS = 6;

  private PortableSplits() {}

  /** As {@link Scan#plan}, which must not have been called for this table. */
  public static List<Split> plan(Scan scan, PinnedTable table, TableSchema schema) {
    table.shares(Math.min(MAX_FOLD_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PARTS));
    List<Split> splits = new ArrayList<>();
    Map<Folds.Share, List<LogSplit>> folded = new LinkedHashMap<>();
    for (Split split : scan.plan(table, schema)) {
      if (split instanceof LogSplit slice && slice.share() != null) {
        folded.computeIfAbsent(slice.share(), share -> new ArrayList<>()).add(slice);
      } else {
        splits.add(split);
      }
    }
    folded.values().forEach(slices -> splits.add(new WholeShare(table.tail(), slices)));
    return splits;
  }

  /** The slices of one share. They go to one reader, so that the fold is built once. */
  private record WholeShare(Tail tail, List<LogSplit> slices) implements Split {
    @Override
    public Cursor open() {
      Fold fold = Fold.of(slices.get(0).log(), tail, slices.get(0).share()::holds);
      return new SplitsCursor(
          slices.stream().<Split>map(slice -> new Folded(slice, fold)).toList());
    }

    @Override
    public long leastRows() {
      return 0;
    }
  }

  /** It never leaves the reader that made it. */
  private record Folded(LogSplit slice, Fold fold) implements Split {
    @Override
    public Cursor open() {
      return slice.open(fold);
    }

    @Override
    public long leastRows() {
      return 0;
    }
  }
}
