package dev.skipprflink.job.log;

import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The fold of a log's entries so far. It changes as the log that it came from is read on. */
public final class LogState {
  private final Map<String, TableState> tables = new TreeMap<>();
  private final Map<String, Position> positions;

  /** For each segment, how many slices of it are still held. Tables share segments. */
  private final Map<String, Integer> heldSlices = new HashMap<>();

  private String logId;
  private EntryRef head;
  private Epoch epoch;
  private boolean runEnded;
  private long resetEntry;
  private Map<String, Marker> overruledMarkers;
  private long sourceBytes;
  private List<String> releasedSegments;

  LogState(Summary summary) {
    logId = summary.logId();
    head = summary.head();
    epoch = summary.epoch();
    runEnded = summary.runEnded();
    resetEntry = summary.resetEntry();
    overruledMarkers = summary.overruledMarkers();
    positions = new TreeMap<>(summary.positions());
    sourceBytes = summary.sourceBytes();
    releasedSegments = summary.releasedSegments();
    summary
        .tables()
        .forEach(
            (name, table) -> {
              tables.put(name, new TableState(table));
              table.commits().forEach(commit -> hold(commit.slices()));
            });
  }

  /** Empty until the log has an entry. */
  public String logId() {
    return logId;
  }

  public EntryRef head() {
    return head;
  }

  public Epoch epoch() {
    return epoch;
  }

  /** Whether the run will commit no more rows, because it ended or was superseded. */
  public boolean isOver(Run run) {
    return isSuperseded(run) || (epoch.run().equals(run) && runEnded);
  }

  /** The names of the tables that have a schema or rows, sorted. */
  public List<String> tableNames() {
    return List.copyOf(tables.keySet());
  }

  /** A table that the log has never heard of is empty. */
  public TableState table(String name) {
    TableState table = tables.get(name);
    return table == null ? emptyTable() : table;
  }

  /** What has been read of the source, by the source's own keys. */
  public Map<String, Position> positions() {
    return Collections.unmodifiableMap(positions);
  }

  /** The size of all source records committed since the last reset. */
  public long sourceBytes() {
    return sourceBytes;
  }

  boolean isSuperseded(Run run) {
    return !epoch.run().equals(run) && epoch.run().number() >= run.number();
  }

  boolean admits(Epoch writer) {
    return epoch.equals(writer) && !runEnded;
  }

  /** Whether a reset has made this marker mean "holds none of the log's rows". */
  boolean overrules(String table, Marker marker) {
    return marker.equals(overruledMarkers.get(table))
        || (marker.logId().equals(logId) && marker.entry().number() < resetEntry);
  }

  long resetEntry() {
    return resetEntry;
  }

  boolean holds(String segment) {
    return heldSlices.containsKey(segment);
  }

  /** The segments that the last reclaim freed. A crash may have left them undeleted. */
  List<String> releasedSegments() {
    return releasedSegments;
  }

  void apply(Entry entry) {
    Change change = entry.change();
    if (change instanceof Change.EpochStarted started) {
      epoch = started.epoch();
      runEnded = false;
    } else if (change instanceof Change.RowsCommitted rows) {
      commit(entry, rows);
    } else if (change instanceof Change.RunEnded ended) {
      end(ended.run());
    } else if (change instanceof Change.SchemaChanged changed) {
      storedTable(changed.table()).setSchema(changed.schema());
    } else if (change instanceof Change.Reclaimed reclaimed) {
      release(storedTable(reclaimed.table()).reclaim(reclaimed.through()));
    } else {
      reset(entry, (Change.Reset) change);
    }
    if (entry.number() == 1) {
      logId = entry.id();
    }
    head = entry.ref();
  }

  Summary toSummary() {
    Map<String, Summary.Table> stored = new TreeMap<>();
    tables.forEach((name, table) -> stored.put(name, table.toSummary()));
    return new Summary(
        logId,
        head,
        epoch,
        runEnded,
        resetEntry,
        overruledMarkers,
        stored,
        new TreeMap<>(positions),
        sourceBytes,
        releasedSegments);
  }

  private void commit(Entry entry, Change.RowsCommitted rows) {
    rows.slices().stream()
        .collect(Collectors.groupingBy(Slice::table))
        .forEach(
            (table, slices) ->
                storedTable(table).add(new Commit(entry.ref(), entry.timeMillis(), slices)));
    hold(rows.slices());
    rows.positions().forEach((key, position) -> positions.merge(key, position, Position::merge));
    sourceBytes += rows.sourceBytes();
  }

  private void end(Run run) {
    if (!epoch.run().equals(run)) {
      epoch = new Epoch(run, 0);
    }
    runEnded = true;
  }

  private void reset(Entry entry, Change.Reset reset) {
    end(reset.run());
    resetEntry = entry.number();
    overruledMarkers = reset.markers();
    tables.replaceAll((name, table) -> new TableState(Summary.Table.empty(table.schema())));
    reset.schemas().forEach((name, schema) -> storedTable(name).setSchema(schema));
    heldSlices.clear();
    positions.clear();
    sourceBytes = 0;
  }

  private void hold(List<Slice> slices) {
    slices.forEach(slice -> heldSlices.merge(slice.segment(), 1, Integer::sum));
  }

  private void release(List<Commit> commits) {
    List<String> released = new ArrayList<>();
    for (Commit commit : commits) {
      for (Slice slice : commit.slices()) {
        if (heldSlices.computeIfPresent(slice.segment(), (name, n) -> n == 1 ? null : n - 1)
            == null) {
          released.add(slice.segment());
        }
      }
    }
    releasedSegments = List.copyOf(released);
  }

  private TableState storedTable(String name) {
    return tables.computeIfAbsent(name, unused -> emptyTable());
  }

  private static TableState emptyTable() {
    return new TableState(Summary.Table.empty(TableSchema.EMPTY));
  }
}
