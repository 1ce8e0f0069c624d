package dev.skipprflink.sql.table;

import dev.skipprflink.connector.iceberg.AnyTable;
import dev.skipprflink.connector.iceberg.LakeTable;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.RefitNeededException;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Markers;
import dev.skipprflink.job.log.Pin;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Adoption;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table as it stood at one moment: an Iceberg snapshot, and the log's slices that the snapshot
 * does not hold. Until it is closed, those slices are not reclaimed.
 */
public final class PinnedTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PinnedTable.class);

  /** A fold may take one part in this many of the heap. */
  private static final int HEAP_PARTS = 6;

  private final LogLocation location;
  private final Optional<Pin> pin;
  private final TableSchema schema;
  private final Optional<LakeTable> lake;
  private final List<Slice> slices;
  private final Tail tail;
  private final List<String> incompleteColumns;
  private Folds folds;

  private PinnedTable(
      String table,
      LogLocation location,
      Optional<Pin> pin,
      TableSchema schema,
      Optional<LakeTable> lake,
      List<Slice> slices) {
    this.location = location;
    this.pin = pin;
    this.schema = readable(schema, table);
    this.incompleteColumns =
        schema.columns().stream()
            .filter(
                column ->
                    StatementTables.fields(List.of(column))
                        .anyMatch(field -> field.form() == Adopted.Form.UNSUPPORTED))
            .map(Column::name)
            .toList();
    this.lake = lake;
    this.slices = slices;
    this.tail = Tail.of(slices);
  }

  /**
   * The order is what makes each row appear once. The pin comes first, so whatever is reclaimed was
   * delivered before the snapshot is loaded. The log's head comes last, so the log knows the
   * snapshot's marker, and is left at the moment that the table shows.
   */
  public static PinnedTable open(Pipeline pipeline, Log log, String table) {
    // A pin is a file, and a query must not create the folder of a pipeline that never ran.
    Optional<Pin> pin =
        exists(log.state())
            ? Optional.of(Pin.take(log.location(), table, Clock.systemUTC()))
            : Optional.empty();
    try {
      if (table.equals(pipeline.deadletterTable())) {
        return openDeadletters(pipeline, pin, log);
      }
      Optional<LakeTable> lake =
          TableSinks.readable(pipeline, table).flatMap(sink -> sink.load(table));
      LogState state = log.refresh();
      if (pin.isEmpty() && exists(state)) {
        return open(pipeline, log, table); // Its first run has just begun.
      }
      return join(pipeline, table, pin, lake, state);
    } catch (RuntimeException e) {
      pin.ifPresent(Pin::close);
      throw e;
    }
  }

  /** The snapshot alone, with all its columns, whoever wrote it. It has no {@link #log}. */
  public static PinnedTable ofLake(Table table, String name) {
    LakeTable lake = AnyTable.of(table, name);
    return new PinnedTable(
        name,
        null,
        Optional.empty(),
        lake.columnsToAdopt().orElseGet(lake::storedSchema),
        Optional.of(lake),
        List.of());
  }

  /** The log holds all that are open. A sink's copy also has those that were replayed or purged. */
  private static PinnedTable openDeadletters(Pipeline pipeline, Optional<Pin> pin, Log log) {
    List<Commit> open =
        pin.isEmpty() ? List.of() : log.refresh().table(pipeline.deadletterTable()).openCommits();
    return new PinnedTable(
        pipeline.deadletterTable(),
        pipeline.log(),
        pin,
        Deadletter.SCHEMA,
        Optional.empty(),
        open.stream().flatMap(commit -> commit.slices().stream()).toList());
  }

  private static PinnedTable join(
      Pipeline pipeline,
      String table,
      Optional<Pin> pin,
      Optional<LakeTable> lake,
      LogState state) {
    TableState held = state.table(table);
    Optional<Destination> sink = pipeline.routes().of(table);
    long delivered = 0;
    if (TableSinks.readable(pipeline, table).isPresent()) {
      Optional<Marker> marker = lake.flatMap(LakeTable::marker);
      Optional<Markers.Conflict> conflict = Markers.conflict(state, table, marker);
      if (conflict.isPresent()) {
        if (held.reclaimedThrough() > 0 || !held.commitsAfter(0).isEmpty()) {
          throw conflict.get().failure(pipeline.name(), pipeline.log(), sink.get().describe(table));
        }
        // The data directory was removed. The log has nothing to add, so the lake is the answer.
        return new PinnedTable(
            table, pipeline.log(), pin, lake.orElseThrow().storedSchema(), lake, List.of());
      }
      delivered = Markers.deliveredThrough(state, table, marker);
    } else if (sink.isEmpty() && held.reclaimedThrough() > 0) {
      LOG.warn(
          "Pipeline '{}' has no sink for {} any more, so the rows that were delivered to one are left out. Configure that sink again to see them.",
          pipeline.name(),
          table);
    }
    if (pin.isPresent()) {
      pin.get().narrow(delivered);
    }
    List<Slice> slices =
        held.commitsAfter(delivered).stream().flatMap(commit -> commit.slices().stream()).toList();
    TableSchema schema = held.schema();
    Optional<TableSchema> theirs = lake.flatMap(LakeTable::columnsToAdopt);
    if (theirs.isPresent()) {
      Adoption adoption = Adoption.of(schema, theirs.get());
      if (adoption.keepsColumns() || slices.isEmpty()) {
        schema = adoption.schema();
      } else if (lake.get().marker().isEmpty()) {
        throw new RefitNeededException(pipeline.name(), sink.orElseThrow().describe(table));
      }
    } else if (schema.columns().isEmpty()) {
      schema = lake.map(LakeTable::storedSchema).orElse(schema);
    }
    if (lake.isPresent()) {
      schema = lake.get().atLeastAsWide(schema);
    }
    return new PinnedTable(table, pipeline.log(), pin, schema, lake, slices);
  }

  /** To show a column that cannot be read as null would be to show wrong rows. */
  private static TableSchema readable(TableSchema schema, String table) {
    if (!schema.hasAdoptedColumns()) {
      return schema;
    }
    TableSchema readable = schema.with(readable(schema.columns()));
    Map<Integer, String> leftOut = schema.fieldPaths();
    leftOut.keySet().removeAll(readable.fieldPaths().keySet());
    if (!leftOut.isEmpty()) {
      LOG.warn(
          "These columns of {} are left out, because their types are not supported yet: {}",
          table,
          String.join(", ", leftOut.values()));
    }
    return readable;
  }

  private static List<Column> readable(List<Column> columns) {
    return columns.stream()
        .filter(column -> column.form() != Adopted.Form.UNSUPPORTED)
        .map(column -> column.withChildren(readable(column.children())))
        .toList();
  }

  private static boolean exists(LogState state) {
    return state.head().number() > 0;
  }

  public TableSchema schema() {
    return schema;
  }

  /** The columns of which {@link #schema} leaves out all or some, for their types. */
  public List<String> incompleteColumns() {
    return incompleteColumns;
  }

  /** Never to be refreshed: a newer snapshot would hold some of the slices too. */
  public Optional<LakeTable> lake() {
    return lake;
  }

  public LogLocation log() {
    return location;
  }

  /** Whether the log adds anything to the snapshot, be it only a truncate. */
  public boolean readsLog() {
    return !slices.isEmpty();
  }

  /** What the log adds. If it truncates, none of the snapshot's rows count. */
  public Tail tail() {
    return tail;
  }

  /** The shares to read the table in, one after the other; none if the tail has no changes. */
  public List<Folds.Share> shares() {
    return shares(Runtime.getRuntime().maxMemory() / HEAP_PARTS);
  }

  /** The first call decides how many bytes the fold of a share may take. */
  public synchronized List<Folds.Share> shares(long foldBytes) {
    if (folds == null && tail.changes() > 0) {
      folds = new Folds(location, tail, foldBytes);
    }
    return folds == null ? List.of() : folds.shares();
  }

  /** How many rows a full read goes through. Deleted rows count. */
  public long storedRows() {
    long inLake =
        lake.filter(found -> !tail.truncates())
            .map(found -> found.table().currentSnapshot())
            .map(Snapshot::summary)
            .map(summary -> summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
            .map(Long::parseLong)
            .orElse(0L);
    return inLake + tail.slices().stream().mapToLong(Slice::rows).sum();
  }

  @Override
  public synchronized void close() {
    if (folds != null) {
      folds.close();
    }
    pin.ifPresent(Pin::close);
  }
}
