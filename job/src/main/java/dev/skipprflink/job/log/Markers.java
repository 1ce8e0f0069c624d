package dev.skipprflink.job.log;

import dev.skipprflink.config.SkipprException;
import java.util.Optional;

/** Judges a destination's marker against the log. Delivery, reclaim and SELECT all ask here. */
public final class Markers {
  private Markers() {}

  /** Why a table cannot simply go on from its marker. */
  public enum Conflict {
    OTHER_LOG(
        "was filled from another log, so this data directory is new or was lost",
        "point data_dir (or DATA_DIR) at the directory that filled it"),
    AHEAD(
        "holds rows that this log does not know, so the data directory is an older copy",
        "bring back the newest copy of the data directory"),
    BEHIND(
        "lacks rows that were delivered and have left the log, so it was dropped or restored, or the sink was changed",
        "bring back the table, or the sink's earlier settings");

    private final String cause;
    private final String remedy;

    Conflict(String cause, String remedy) {
      this.cause = cause;
      this.remedy = remedy;
    }

    /** Stops the run, with the choices named. {@code table} says which table, and where. */
    public SkipprException failure(String pipeline, String table) {
      String quoted =
          pipeline.matches("[A-Za-z_]\\w*") ? pipeline : '"' + pipeline.replace("\"", "\"\"") + '"';
      return new SkipprException(
          "Pipeline '"
              + pipeline
              + "' cannot go on: "
              + table
              + " "
              + cause
              + ". Either "
              + remedy
              + ", or start over with: skipprd query --sql 'RESET PIPELINE "
              + quoted.replace("'", "'\\''")
              + "'. That reads the whole source again and keeps what the table holds, so drop the"
              + " table as well unless you want its rows twice.");
    }
  }

  /** The marker must have been read before the state, or a good one may look ahead. */
  public static Optional<Conflict> conflict(LogState state, String table, Optional<Marker> marker) {
    TableState held = state.table(table);
    if (marker.isEmpty() || state.overrules(table, marker.get())) {
      return held.reclaimedThrough() > 0 ? Optional.of(Conflict.BEHIND) : Optional.empty();
    }
    if (!marker.get().logId().equals(state.logId())) {
      return Optional.of(Conflict.OTHER_LOG);
    }
    EntryRef entry = marker.get().entry();
    if (held.knows(entry)) {
      return Optional.empty();
    }
    return Optional.of(entry.number() < held.reclaimedThrough() ? Conflict.BEHIND : Conflict.AHEAD);
  }

  /** For a marker with no conflict: the table holds the commits up to and with this number. */
  public static long deliveredThrough(LogState state, String table, Optional<Marker> marker) {
    return marker.filter(m -> !state.overrules(table, m)).map(m -> m.entry().number()).orElse(0L);
  }
}
