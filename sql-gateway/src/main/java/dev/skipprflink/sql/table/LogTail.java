package dev.skipprflink.sql.table;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Pin;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import java.io.Serializable;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The commits to one table from a moment on, each once and in order. Whatever would break that ends
 * it with an error. One thread reads it at a time.
 */
public final class LogTail implements AutoCloseable {
  /** The id of the column that tells a keyed table's kinds of change. No stored column has it. */
  public static final int CHANGE_ID = Integer.MAX_VALUE - 1;

  /** {@code first}: whether it takes the values of its key, rather than only those of a sibling. */
  private record Shape(String path, ColumnType type, boolean first) implements Serializable {
    boolean readsAs(Shape earlier) {
      return earlier != null && type.equals(earlier.type) && (first || !earlier.first);
    }
  }

  /** Where a tail stands, for another process to go on from. */
  public static final class Place implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String pipeline;
    private final String namespace;
    private final LogLocation log;
    private final TableSchema columns;
    private final HashMap<Integer, Shape> logged;
    private final boolean keyed;
    private final long resetEntry;
    private final long taken;
    private final long totalRows;

    private Place(LogTail tail) {
      pipeline = tail.name.pipeline();
      namespace = tail.name.namespace();
      log = tail.location();
      columns = tail.columns;
      logged = new HashMap<>(tail.logged);
      keyed = tail.keyed;
      resetEntry = tail.resetEntry;
      taken = tail.taken;
      totalRows = tail.totalRows;
    }
  }

  private final TableName name;
  private final Log log;
  private final TableSchema columns;
  private final Map<Integer, Shape> planned;
  private final Map<Integer, Shape> logged;
  private final boolean keyed;
  private final long resetEntry;
  private final Pin pin;
  private long taken;
  private long pinned;
  private long totalRows;

  /** {@code columns} are the table's as of the log's state. It takes the log over. */
  LogTail(TableName name, Log log, TableSchema columns) {
    this.name = name;
    this.log = log;
    this.columns = columns;
    planned = shapes(columns);
    logged = shapes(held(log.state()).schema());
    keyed = !held(log.state()).key().isEmpty();
    resetEntry = log.state().startOf(name.namespace());
    // The pin comes first, so reclaim sees it before any later commit can be delivered.
    pin = Pin.take(log.location(), name.namespace(), Clock.systemUTC());
    try {
      LogState start = log.refresh();
      taken = start.head().number();
      totalRows = held(start).totalRows();
      letGo();
    } catch (RuntimeException e) {
      pin.close();
      throw e;
    }
  }

  private LogTail(Place place, Log log) {
    name = new TableName(place.pipeline, place.namespace);
    this.log = log;
    columns = place.columns;
    planned = shapes(columns);
    logged = place.logged;
    keyed = place.keyed;
    resetEntry = place.resetEntry;
    taken = place.taken;
    totalRows = place.totalRows;
    pin = Pin.take(place.log, place.namespace, Clock.systemUTC());
  }

  /** The tail that gave the place keeps the rows after it until this one has its own pin. */
  public static LogTail resume(Place place) {
    Log log = Log.open(place.log);
    if (log.state().head().number() < place.taken) {
      throw new SkipprException(
          "The cluster cannot find the log in "
              + place.log.describe()
              + ". Keep it on S3, or in a folder that every TaskManager mounts.");
    }
    return new LogTail(place, log);
  }

  public Place place() {
    return new Place(this);
  }

  public LogLocation location() {
    return log.location();
  }

  /** Of a keyed table: the name of the column with {@link #CHANGE_ID}. */
  public Optional<String> changeColumn() {
    return Stream.iterate("_change", tried -> "_" + tried)
        .filter(
            tried ->
                columns.columns().stream().map(Column::name).noneMatch(tried::equalsIgnoreCase))
        .findFirst()
        .filter(free -> keyed);
  }

  /** The table's columns, after any {@link #changeColumn}. */
  public TableSchema schema() {
    List<Column> all = new ArrayList<>(columns.columns());
    changeColumn().ifPresent(free -> all.add(0, Column.of(CHANGE_ID, free, ColumnType.STRING)));
    return new TableSchema(all, columns.lastId());
  }

  /**
   * The slices that were committed since the last call, whose own may now be reclaimed.
   *
   * @param read the ids of the columns that the caller reads
   */
  public List<Slice> next(Set<Integer> read) {
    letGo();
    LogState state = log.poll();
    if (state.startOf(name.namespace()) != resetEntry) {
      throw ended(
          state.resetEntry() > resetEntry ? "its pipeline was reset" : "the table was dropped");
    }
    TableState held = held(state);
    List<Commit> commits = held.commitsAfter(taken);
    if (held.reclaimedThrough() > taken) {
      throw ended("it was paused for so long that rows it had not shown have left the log");
    } else if (commits.isEmpty()) {
      return List.of();
    }
    List<Slice> slices = commits.stream().flatMap(commit -> commit.slices().stream()).toList();
    checkReadable(held, slices, read);
    taken = commits.get(commits.size() - 1).entry().number();
    totalRows = held.totalRows();
    return slices;
  }

  @Override
  public void close() {
    pin.close();
  }

  private void checkReadable(TableState held, List<Slice> slices, Set<Integer> read) {
    if (!keyed && slices.stream().anyMatch(slice -> slice.effect().changes())) {
      throw ended("the table now has a key, and its rows would need their kind of change");
    }
    // Deadletters that fail again in a replay are committed again, and not counted.
    if (!TableNames.isDeadletters(name.namespace())
        && held.totalRows() - totalRows != slices.stream().mapToLong(Slice::rows).sum()) {
      throw ended("the log's rows were written again, to fit an adopted table");
    }
    Map<Integer, Shape> now = shapes(held.schema());
    for (int id : read) {
      Shape shape = now.get(id);
      if (shape == null && logged.containsKey(id)) {
        throw ended("the column " + logged.get(id).path() + " was dropped or merged");
      } else if (shape != null
          && planned.containsKey(id)
          && !shape.readsAs(planned.get(id))
          && !shape.readsAs(logged.get(id))) {
        throw ended("the column " + planned.get(id).path() + " has another type now");
      }
    }
  }

  private void letGo() {
    if (pinned != taken) {
      pin.narrow(taken);
      pinned = taken;
    }
  }

  private TableState held(LogState state) {
    return state.table(name.namespace());
  }

  private SkipprException ended(String reason) {
    return new SkipprException(
        "The STREAM of "
            + name
            + " has ended, because "
            + reason
            + ". Run it again, and use SELECT for the rows in between.");
  }

  private static Map<Integer, Shape> shapes(TableSchema schema) {
    Map<Integer, Shape> shapes = new HashMap<>();
    addShapes(schema.columns(), schema.fieldPaths(), shapes);
    return shapes;
  }

  private static void addShapes(
      List<Column> fields, Map<Integer, String> paths, Map<Integer, Shape> shapes) {
    Set<String> sources = new HashSet<>();
    for (Column field : fields) {
      shapes.put(
          field.id(),
          new Shape(
              paths.getOrDefault(field.id(), field.name()),
              field.type(),
              sources.add(field.source())));
      addShapes(field.children(), paths, shapes);
    }
  }
}
