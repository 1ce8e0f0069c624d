package dev.skipprflink.sql.catalog;

import dev.skipprflink.sql.table.PinnedTable;
import java.util.HashMap;
import java.util.Map;

/**
 * A table as one job sees it. All scans of it in that job share one pin, so a self-join sees one
 * state. They meet here because their enumerators all live in the JobManager until the job ends.
 */
final class JobTable implements AutoCloseable {
  private record Id(String job, String log, String namespace) {}

  private static final Map<Id, JobTable> OPEN = new HashMap<>();

  private final Id id;
  private int scans;
  private PinnedTable pinned;

  private JobTable(Id id) {
    this.id = id;
  }

  /** Each caller closes it once. */
  static JobTable join(String job, PlannedTable table) {
    synchronized (OPEN) {
      JobTable shared =
          OPEN.computeIfAbsent(
              new Id(job, table.pipeline().log().describe(), table.namespace()), JobTable::new);
      shared.scans++;
      return shared;
    }
  }

  synchronized PinnedTable pinned(PlannedTable table) {
    if (pinned == null) {
      pinned = table.pin();
    }
    return pinned;
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--scans > 0) {
        return;
      }
      OPEN.remove(id);
    }
    synchronized (this) {
      if (pinned != null) {
        pinned.close();
      }
    }
  }
}
