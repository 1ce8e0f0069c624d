package dev.skipprflink.job.log;

import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** A {@link LogState} as it is stored: the fold of all entries up to and with {@code head}. */
record Summary(
    String logId,
    EntryRef head,
    Epoch epoch,
    boolean runEnded,
    long resetEntry,
    Map<String, Marker> overruledMarkers,
    Map<String, Table> tables,
    Map<String, Position> positions,
    long sourceBytes,
    List<String> releasedSegments) {

  static final Summary EMPTY =
      new Summary(
          "", EntryRef.NONE, Epoch.NONE, true, 0, Map.of(), Map.of(), Map.of(), 0, List.of());

  record Table(TableSchema schema, List<Commit> commits, EntryRef reclaimed, long totalRows) {
    static Table empty(TableSchema schema) {
      return new Table(schema, List.of(), EntryRef.NONE, 0);
    }
  }
}
