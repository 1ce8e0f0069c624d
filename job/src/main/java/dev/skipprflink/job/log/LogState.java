package dev.skipprflink.job.log;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The fold of a log's entries so far. It changes as the log that it came from is read on. */
public final class LogState {
  /** See {@link #rowsVersion}. */
  public record RowsVersion(long resetEntry, long rows, long committedMillis) {}

  private final Map<String, TableState> tables = new TreeMap<>();
  private final ReadPositions positions = new ReadPositions();
  private final HeldSegments segments = new HeldSegments();
  private final RunningTotals aggregates = new RunningTotals();

  private Pause pause;
  private Schemas schemas;
  private Counts counts;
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
    positions.advance(summary.positions());
    sourceBytes = summary.sourceBytes();
    releasedSegments = summary.releasedSegments();
    summary
        .tables()
        .forEach(
            (name, table) -> {
              tables.put(name, new TableState(table));
              table.commits().forEach(commit -> segments.hold(commit.slices()));
            });
    Map<String, TableSchema> tableSchemas = new HashMap<>();
    tables.forEach((name, table) -> tableSchemas.put(name, table.schema()));
    schemas = new Schemas(tableSchemas, summary.inputs(), summary.namespaces());
    counts = summary.counts();
    pause = summary.pause();
    summary.totals().forEach(aggregates::start);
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
    return tables.keySet().stream().filter(name -> !tables.get(name).isGone()).toList();
  }

  /** A table that the log has never heard of is empty. */
  public TableState table(String name) {
    TableState table = tables.get(name);
    return table == null ? emptyTable() : table;
  }

  /** What has been read of the source, by the source's own keys. */
  public Map<String, Position> positions() {
    return positions.ofTheSource();
  }

  public RefusalCursor refusals(String table) {
    return positions.refusals(table);
  }

  /** How many of {@link #totalRows} a destination refused, and so are deadletters too. */
  public long refusedRows() {
    return positions.refusedRows();
  }

  /** Fails if any of these has been read before. */
  void checkUnread(Map<String, Position> read) {
    positions.check(read);
  }

  /** The size of all source records committed since the last reset. */
  public long sourceBytes() {
    return sourceBytes;
  }

  public Schemas schemas() {
    return schemas;
  }

  /** What was counted of the source's records since the last reset. */
  public Counts counts() {
    return counts;
  }

  /** The totals, if they have been kept for just this aggregate over all rows so far. */
  public Optional<Totals> totals(Transform.Aggregate aggregate) {
    return aggregates.of(aggregate);
  }

  /** All rows committed since the last reset, without deadletters. */
  public long totalRows() {
    return tables.entrySet().stream()
        .filter(table -> !TableNames.isDeadletters(table.getKey()))
        .mapToLong(table -> table.getValue().totalRows())
        .sum();
  }

  /** It changes with every commit to a table, even a truncate, which adds no row. */
  public RowsVersion rowsVersion() {
    return new RowsVersion(
        resetEntry,
        totalRows(),
        tables.values().stream().mapToLong(TableState::committedMillis).max().orElse(0));
  }

  /** Whether no row of the table can be anywhere: in the log, in a destination, or on its way. */
  public boolean isUnused(String table) {
    return table(table).totalRows() == 0 && resetEntry == 0 && runEnded;
  }

  /** Whether the newest epoch may still commit. */
  public boolean isWriting() {
    return !runEnded;
  }

  /** Whether a later run, or a reset, has taken over. */
  public boolean isSuperseded(Run run) {
    return !epoch.run().equals(run) && epoch.run().number() >= run.number();
  }

  boolean admits(Epoch writer) {
    return epoch.equals(writer) && !runEnded;
  }

  /** Whether a reset has made this marker mean "holds none of the log's rows". */
  boolean overrules(String table, Marker marker) {
    return marker.equals(overruledMarkers.get(table))
        || (marker.logId().equals(logId) && marker.entry().number() < startOf(table));
  }

  /** The number of the last reset, or 0. */
  public long resetEntry() {
    return resetEntry;
  }

  /** The number of the last reset, or of the table's last drop, or 0. No earlier row counts. */
  public long startOf(String table) {
    return Math.max(resetEntry, table(table).droppedEntry());
  }

  public boolean isDisabled() {
    return pause != null && pause.holds();
  }

  /** Whether the last to fence the writer was a DISABLE, even one that holds no more. */
  public boolean wasPaused() {
    return pause != null && pause.run().equals(epoch.run());
  }

  /** Whether there is nothing to manage: no sync or discovery has run since the start or a DROP. */
  public boolean isBlank() {
    return head.number() == 0
        || (resetEntry > 0
            && runEnded
            && !isDisabled()
            && positions().isEmpty()
            && tableNames().isEmpty());
  }

  Optional<Pause> pause() {
    return Optional.ofNullable(pause);
  }

  public boolean holds(String segment) {
    return segments.contains(segment);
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
      changeSchemas(Schemas.NONE.withTables(Map.of(changed.table(), changed.schema())));
    } else if (change instanceof Change.SchemasChanged changed) {
      changeSchemas(changed.changed());
    } else if (change instanceof Change.Refitted refitted) {
      refit(entry, refitted);
    } else if (change instanceof Change.ResyncAsked asked) {
      long before = positions().getOrDefault(asked.positionKey(), Position.UNREAD).end();
      positions.advance(Map.of(asked.positionKey(), Position.of(before, before + 1, Map.of())));
    } else if (change instanceof Change.AggregateBuilt built) {
      aggregates.start(built.totals());
    } else if (change instanceof Change.Reclaimed reclaimed) {
      reclaim(entry, Map.of(reclaimed.table(), reclaimed.through()), Map.of());
    } else if (change instanceof Change.TablesReclaimed reclaimed) {
      reclaim(entry, reclaimed.through(), reclaimed.delivered());
    } else if (change instanceof Change.Ddl ddl) {
      manage(entry, ddl);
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
        positions.stored(),
        sourceBytes,
        releasedSegments,
        schemas.inputs(),
        schemas.namespaces(),
        counts,
        aggregates.stored(),
        pause);
  }

  private void changeSchemas(Schemas changed) {
    schemas = schemas.with(changed);
    changed.tables().forEach((name, schema) -> storedTable(name).setSchema(schema));
  }

  private void commit(Entry entry, Change.RowsCommitted rows) {
    Closing closing = rows.closing();
    rows.slices().stream()
        .collect(Collectors.groupingBy(Slice::table))
        .forEach(
            (table, slices) -> {
              boolean again = closing != null && closing.table().equals(table);
              storedTable(table)
                  .add(
                      new Commit(
                          entry.ref(), entry.timeMillis(), slices, again && closing.hasSink()),
                      !again);
            });
    if (closing != null) {
      storedTable(closing.table()).close(closing.through());
    }
    counts = counts.plus(rows.counts());
    aggregates.advance(rows);
    segments.hold(rows.slices());
    positions.advance(rows.positions());
    sourceBytes += rows.sourceBytes();
  }

  /** It adds to no aggregate, so they are all dropped, to be built again. */
  private void refit(Entry entry, Change.Refitted refitted) {
    release(table(refitted.table()).commitsAfter(0));
    tables.put(
        refitted.table(), new TableState(Summary.Table.empty(schemas.table(refitted.table()))));
    changeSchemas(refitted.changed());
    commit(entry, new Change.RowsCommitted(refitted.epoch(), refitted.slices(), Map.of(), 0));
  }

  private void reclaim(Entry entry, Map<String, Long> through, Map<String, Long> delivered) {
    long time = entry.timeMillis();
    List<Commit> commits = new ArrayList<>();
    through.forEach((table, last) -> commits.addAll(storedTable(table).reclaim(last, time)));
    delivered.forEach((table, last) -> storedTable(table).deliver(last, time));
    release(commits);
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
    // A destination's columns are what came out of the ops, so they say nothing of what goes in.
    Map<String, TableSchema> inputs = new HashMap<>();
    reset.schemas().keySet().forEach(name -> inputs.put(name, TableSchema.EMPTY));
    changeSchemas(new Schemas(reset.schemas(), inputs, Map.of()));
    aggregates.clear();
    counts = Counts.NONE;
    segments.clear();
    positions.clear();
    sourceBytes = 0;
  }

  private void manage(Entry entry, Change.Ddl change) {
    if (change instanceof Change.Altered altered) {
      changeSchemas(altered.changed());
      aggregates.clear();
    } else if (change instanceof Change.Paused paused) {
      pause = paused.pause();
      if (pause.holds()) {
        end(pause.run());
      }
    } else if (change instanceof Change.SchemasDropped dropped) {
      end(dropped.run());
      forgetSchemas(dropped.tables());
    } else if (change instanceof Change.TableDropped dropped) {
      dropTable(entry, dropped);
    } else if (change instanceof Change.PipelineDropped dropped) {
      reset(entry, new Change.Reset(dropped.run(), dropped.markers(), Map.of()));
      dropped.markers().keySet().forEach(this::storedTable);
      schemas.inputs().keySet().forEach(this::storedTable);
      forgetSchemas(List.copyOf(tables.keySet()));
      pause = null;
    }
  }

  /** Its segments are not released, since a reader may hold them. The sweep deletes them. */
  private void dropTable(Entry entry, Change.TableDropped dropped) {
    end(dropped.run());
    String name = dropped.table();
    segments.letGo(table(name).commits());
    tables.put(name, new TableState(Summary.Table.dropped(schemas.table(name), entry.number())));
    forgetSchemas(List.of(name));
    aggregates.clear();
    if (dropped.marker() != null) {
      overruledMarkers = new TreeMap<>(overruledMarkers);
      overruledMarkers.put(name, dropped.marker());
    }
  }

  private void forgetSchemas(List<String> names) {
    Map<String, TableSchema> forgotten = new HashMap<>();
    Map<String, TableSchema> inputs = new HashMap<>();
    for (String name : names) {
      // The columns of deadletters are fixed, and are saved again under the same ids.
      forgotten.put(
          name,
          (TableNames.isDeadletters(name) ? TableSchema.EMPTY : schemas.table(name)).forgotten());
      inputs.put(name, TableSchema.EMPTY);
    }
    changeSchemas(new Schemas(forgotten, inputs, Map.of()));
  }

  private void release(List<Commit> commits) {
    releasedSegments = segments.letGo(commits);
  }

  private TableState storedTable(String name) {
    return tables.computeIfAbsent(name, unused -> emptyTable());
  }

  private static TableState emptyTable() {
    return new TableState(Summary.Table.empty(TableSchema.EMPTY));
  }
}
