package dev.skipprflink.job.delivery;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.change.ChangeRows;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.RefitNeededException;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.schema.Adoption;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Cuts each table's undelivered commits into ranges, and ranges into parts. It starts from the
 * destination's markers and then runs ahead of them, so that writers never wait for a commit.
 */
final class RangePlanner {
  /** Bytes in the log; Parquet takes about a third of that. */
  static final long FULL_PART_BYTES = 512L << 20;

  /** Below this, a second file costs readers more than a second writer gains. */
  static final long SMALL_PART_BYTES = 32L << 20;

  private static final int MAX_PARTS_PER_WRITER = 4;

  /** Bounds the keys that a writer and the committer hold, unless one commit has more. */
  static final int MAX_CHANGES = 500_000;

  /** The same for keys that are long. */
  private static final long MAX_CHANGE_BYTES = 128L << 20;

  private record Shape(TableSchema schema, List<Integer> key) {}

  private record Cursor(
      long sequence, Optional<Marker> marker, long through, Optional<Shape> prepared) {}

  private final Log log;
  private final Routes routes;
  private final Pipeline.Buffer buffer;
  private final Run follows;
  private final int writers;
  private final Clock clock;
  private final long resetEntry;
  private final Map<String, Cursor> cursors = new HashMap<>();

  /** Once the run is over: the last entry to deliver. */
  private OptionalLong drainThrough = OptionalLong.empty();

  /** While the log stays at this entry, nothing falls due before {@link #quietUntilMillis}. */
  private long quietHead = -1;

  private long quietUntilMillis;

  /** Whether some table's changes wait for the commit of the range before them. */
  private boolean holdsBack;

  RangePlanner(
      Log log, Routes routes, Pipeline.Buffer buffer, Run follows, int writers, Clock clock) {
    this.log = log;
    this.routes = routes;
    this.buffer = buffer;
    this.follows = follows;
    this.writers = writers;
    this.clock = clock;
    this.resetEntry = log.state().resetEntry();
  }

  /** The parts that are due now, if any; nothing at all once no more will come. */
  Optional<List<Part>> find() {
    LogState state = log.poll();
    if (drainThrough.isEmpty() && state.isOver(follows)) {
      drainThrough = OptionalLong.of(state.head().number());
    }
    if (drainThrough.isEmpty()
        && state.head().number() == quietHead
        && clock.millis() < quietUntilMillis) {
      return Optional.of(List.of());
    }
    if (drainThrough.isEmpty() && state.resetEntry() != resetEntry) {
      throw new TransientException(
          "The pipeline was reset, so delivery starts again from the tables as they are now.");
    }
    long head = state.head().number();
    Map<String, List<Commit>> due = dueCommits();
    quietHead = due.isEmpty() ? head : -1;
    adoptColumns(due.keySet());
    Map<String, Shape> unprepared = new TreeMap<>();
    for (String table : due.keySet()) {
      if (!cursors.get(table).prepared().equals(Optional.of(shapeOf(table)))) {
        unprepared.put(table, shapeOf(table));
      }
    }
    followAlterations(due.keySet());
    Parallel.forEach(
        unprepared.keySet(),
        table ->
            routes
                .sinkOf(table)
                .prepare(table, unprepared.get(table).schema(), unprepared.get(table).key()));
    List<Part> parts = new ArrayList<>();
    due.forEach((table, commits) -> parts.addAll(plan(table, commits)));
    return parts.isEmpty() && drainThrough.isPresent() && !holdsBack
        ? Optional.empty()
        : Optional.of(parts);
  }

  /** ALTER TABLE does this itself, unless it is killed, or the table is made just after it. */
  private void followAlterations(Set<String> due) {
    cursors.replaceAll(
        (table, cursor) -> {
          TableSchema schema = log.schema(table);
          if (due.contains(table)
              || schema.wasForgotten()
              || cursor
                  .prepared()
                  .filter(shape -> shape.schema().revision() < schema.revision())
                  .isEmpty()) {
            return cursor;
          }
          Shape shape = shapeOf(table);
          routes.sinkOf(table).prepare(table, shape.schema(), shape.key());
          return new Cursor(
              cursor.sequence(), cursor.marker(), cursor.through(), Optional.of(shape));
        });
  }

  private Shape shapeOf(String table) {
    TableSchema schema = log.schema(table);
    List<Integer> key = log.state().table(table).key();
    return new Shape(schema, hasAll(schema, key) ? key : List.of());
  }

  private static boolean hasAll(TableSchema schema, List<Integer> columnIds) {
    return schema.columns().stream().map(Column::id).toList().containsAll(columnIds);
  }

  /** A table that is found only now, after an outage, may have columns that the log never saw. */
  private void adoptColumns(Set<String> tables) {
    List<String> unfilled =
        tables.stream().filter(table -> cursors.get(table).marker().isEmpty()).toList();
    Parallel.map(unfilled, table -> routes.sinkOf(table).columnsToAdopt(table))
        .forEach((table, columns) -> columns.ifPresent(theirs -> adoptColumns(table, theirs)));
  }

  private void adoptColumns(String table, TableSchema theirs) {
    log.evolve(
        table,
        saved -> {
          Adoption adoption = Adoption.of(saved, theirs);
          if (!adoption.keepsRows()) {
            throw new RefitNeededException(routes.pipeline(), routes.sinkOf(table).describe(table));
          }
          return adoption.schema();
        });
  }

  /** By table. A table's marker is read when it first has rows in the log. */
  private Map<String, List<Commit>> dueCommits() {
    List<String> unread =
        log.state().tableNames().stream()
            .filter(
                table ->
                    !cursors.containsKey(table)
                        && routes.of(table).isPresent()
                        && !log.state().table(table).commitsAfter(0).isEmpty())
            .toList();
    Delivered.readAll(log, routes, unread)
        .forEach(
            (table, delivered) ->
                cursors.put(
                    table,
                    new Cursor(0, delivered.marker(), delivered.through(), Optional.empty())));
    Map<String, List<Commit>> due = new TreeMap<>();
    quietUntilMillis = Long.MAX_VALUE;
    holdsBack = false;
    cursors.forEach(
        (table, cursor) -> {
          TableState held = log.state().table(table);
          List<Commit> undelivered = held.commitsAfter(cursor.through());
          List<Commit> commits = nextCommits(undelivered, keepsEveryChange(table));
          // No file format holds rows without columns, so these wait until a column's type is
          // known.
          if (commits.isEmpty() || held.schema().columns().isEmpty()) {
            return;
          }
          // Each commit of changes costs a search of the table, so those that come meanwhile join.
          if (cursor.sequence() > 0
              && held.deliveredThrough() < cursor.through()
              && !keepsEveryChange(table)
              && tailOf(commits).changes() > 0) {
            holdsBack = true;
            return;
          }
          long oldAtMillis = commits.get(0).timeMillis() + buffer.age().toMillis();
          if (drainThrough.isPresent()
              || commits.size() < undelivered.size()
              || clock.millis() >= oldAtMillis
              || commits.stream().mapToLong(Commit::bytes).sum() >= buffer.bytes()) {
            due.put(table, commits);
          }
          quietUntilMillis = Math.min(quietUntilMillis, oldAtMillis);
        });
    return due;
  }

  private List<Part> plan(String table, List<Commit> commits) {
    Cursor cursor = cursors.get(table);
    TableSchema schema = log.schema(table);
    Marker to = new Marker(log.state().logId(), commits.get(commits.size() - 1).entry());
    cursors.put(
        table,
        new Cursor(
            cursor.sequence() + 1,
            Optional.of(to),
            to.entry().number(),
            Optional.of(shapeOf(table))));
    return keepsEveryChange(table)
        ? planEveryChange(table, commits, cursor, to, schema)
        : planFolded(table, commits, cursor, to, schema);
  }

  private List<Part> planFolded(
      String table, List<Commit> commits, Cursor cursor, Marker to, TableSchema schema) {
    Tail tail = tailOf(commits);
    if (!hasAll(schema, tail.key())) {
      // Transient, so that ingest goes on: once it has logged a truncate, these changes are
      // skipped.
      throw new TransientException(
          "Cannot deliver the changes to '"
              + table
              + "', because a column of their key was dropped."
              + " Copy the table again with 'skipprd resync --table "
              + table
              + "', if its source is a database.");
    }
    Range.Changes changes = tail.changes() > 0 ? new Range.Changes(tail, schema) : null;
    List<List<Slice>> shares =
        changes != null || tail.slices().isEmpty() ? List.of(tail.slices()) : cut(tail.slices());
    Range range =
        new Range(
            table,
            cursor.sequence(),
            cursor.marker().orElse(null),
            to,
            shares.size(),
            tail.truncates(),
            changes);
    return IntStream.range(0, shares.size())
        .mapToObj(n -> new Part(range, n, schema, shares.get(n), List.of()))
        .toList();
  }

  private List<Part> planEveryChange(
      String table, List<Commit> commits, Cursor cursor, Marker to, TableSchema schema) {
    // A first copy begins with a truncate, of nothing.
    List<ChangeRows.Placed> placed =
        ChangeRows.place(commits).stream()
            .dropWhile(each -> cursor.marker().isEmpty() && each.slice().effect().truncates())
            .toList();
    List<List<Slice>> shares =
        placed.isEmpty()
            ? List.of(List.of())
            : cut(placed.stream().map(ChangeRows.Placed::slice).toList());
    Range range =
        new Range(table, cursor.sequence(), cursor.marker().orElse(null), to, shares.size());
    List<Part> parts = new ArrayList<>();
    int first = 0;
    for (List<Slice> share : shares) {
      parts.add(
          new Part(
              range,
              parts.size(),
              schema,
              share,
              List.copyOf(placed.subList(first, first + share.size()))));
      first += share.size();
    }
    return parts;
  }

  private boolean keepsEveryChange(String table) {
    return routes.sinkOf(table).keepsEveryChange(table);
  }

  /** A range is bounded, so that a kill repeats little and a long backlog frees disk as it goes. */
  private List<Commit> nextCommits(List<Commit> undelivered, boolean keepsEveryChange) {
    List<Commit> wanted =
        undelivered.stream()
            .takeWhile(commit -> commit.entry().number() <= drainThrough.orElse(Long.MAX_VALUE))
            .toList();
    // What a truncate removes is never written, so it takes no room.
    int truncated = 0;
    for (int next = 0; next < wanted.size() && !keepsEveryChange; next++) {
      truncated = Tail.of(wanted.get(next).slices()).truncates() ? next : truncated;
    }
    List<Commit> commits = new ArrayList<>(wanted.subList(0, truncated));
    long bytes = 0;
    long changes = 0;
    for (Commit commit : wanted.subList(truncated, wanted.size())) {
      long more = keepsEveryChange ? 0 : new Tail(false, commit.slices()).changes();
      // Changes make the range one part, so a large copy before them goes by itself.
      long room =
          changes > 0
              ? MAX_CHANGE_BYTES
              : more > 0 ? SMALL_PART_BYTES : FULL_PART_BYTES * MAX_PARTS_PER_WRITER * writers;
      if (bytes >= room || changes >= MAX_CHANGES) {
        break;
      }
      commits.add(commit);
      bytes += commit.bytes();
      changes += more;
    }
    return commits;
  }

  private static Tail tailOf(List<Commit> commits) {
    return Tail.of(commits.stream().flatMap(commit -> commit.slices().stream()).toList());
  }

  /** Shares of about equal size, in log order. */
  private List<List<Slice>> cut(List<Slice> slices) {
    long bytes = Math.max(1, slices.stream().mapToLong(Slice::bytes).sum());
    long count =
        Math.max(
            (bytes + FULL_PART_BYTES - 1) / FULL_PART_BYTES,
            Math.min(writers, bytes / SMALL_PART_BYTES));
    Map<Long, List<Slice>> shares = new TreeMap<>();
    long before = 0;
    for (Slice slice : slices) {
      long middle = before + slice.bytes() / 2;
      shares.computeIfAbsent(middle * count / bytes, share -> new ArrayList<>()).add(slice);
      before += slice.bytes();
    }
    return List.copyOf(shares.values());
  }
}
