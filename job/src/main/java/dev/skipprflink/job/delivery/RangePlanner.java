package dev.skipprflink.job.delivery;

import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.flink.PullEnumerator;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Cuts each table's undelivered commits into ranges, and ranges into parts. It starts from the
 * destination's markers and then runs ahead of them, so that writers never wait for a commit.
 */
final class RangePlanner implements PullEnumerator.Finder<Part> {
  /** Bytes in the log; Parquet takes about a third of that. */
  static final long FULL_PART_BYTES = 512L << 20;

  /** Below this, a second file costs readers more than a second writer gains. */
  static final long SMALL_PART_BYTES = 32L << 20;

  private static final int MAX_PARTS_PER_WRITER = 4;

  private record Cursor(
      long sequence, Optional<Marker> marker, long through, Optional<TableSchema> prepared) {}

  private final Log log;
  private final Routes routes;
  private final Pipeline.Buffer buffer;
  private final Run follows;
  private final int writers;
  private final Clock clock;
  private final Map<String, Cursor> cursors = new HashMap<>();

  /** Once the run is over: the last entry to deliver. */
  private OptionalLong drainThrough = OptionalLong.empty();

  RangePlanner(
      Log log, Routes routes, Pipeline.Buffer buffer, Run follows, int writers, Clock clock) {
    this.log = log;
    this.routes = routes;
    this.buffer = buffer;
    this.follows = follows;
    this.writers = writers;
    this.clock = clock;
  }

  @Override
  public Optional<List<Part>> find() {
    LogState state = log.refresh();
    if (drainThrough.isEmpty() && state.isOver(follows)) {
      drainThrough = OptionalLong.of(state.head().number());
    }
    List<Part> parts = new ArrayList<>();
    for (String table : state.tableNames()) {
      routes.of(table).ifPresent(destination -> parts.addAll(plan(table, destination)));
    }
    return parts.isEmpty() && drainThrough.isPresent() ? Optional.empty() : Optional.of(parts);
  }

  private List<Part> plan(String table, Destination destination) {
    Cursor cursor = cursors.computeIfAbsent(table, this::firstCursor);
    TableState held = log.state().table(table);
    List<Commit> commits = nextCommits(held.commitsAfter(cursor.through()));
    TableSchema schema = held.schema();
    // No file format holds rows without columns, so these wait until a column's type is known.
    if (!isDue(commits) || schema.columns().isEmpty()) {
      return List.of();
    }
    if (!cursor.prepared().equals(Optional.of(schema))) {
      destination.prepare(table, schema);
    }
    Marker to = new Marker(log.state().logId(), commits.get(commits.size() - 1).entry());
    List<List<Slice>> shares =
        cut(commits.stream().flatMap(commit -> commit.slices().stream()).toList());
    Range range =
        new Range(table, cursor.sequence(), cursor.marker().orElse(null), to, shares.size());
    cursors.put(
        table,
        new Cursor(
            cursor.sequence() + 1, Optional.of(to), to.entry().number(), Optional.of(schema)));
    return IntStream.range(0, shares.size())
        .mapToObj(n -> new Part(range, n, schema, shares.get(n)))
        .toList();
  }

  private Cursor firstCursor(String table) {
    Delivered delivered = Delivered.read(log, routes, table);
    return new Cursor(0, delivered.marker(), delivered.through(), Optional.empty());
  }

  /** A range is bounded, so that a kill repeats little and a long backlog frees disk as it goes. */
  private List<Commit> nextCommits(List<Commit> undelivered) {
    List<Commit> commits = new ArrayList<>();
    long room = FULL_PART_BYTES * MAX_PARTS_PER_WRITER * writers;
    for (Commit commit : undelivered) {
      if (room <= 0 || commit.entry().number() > drainThrough.orElse(Long.MAX_VALUE)) {
        break;
      }
      commits.add(commit);
      room -= commit.bytes();
    }
    return commits;
  }

  private boolean isDue(List<Commit> commits) {
    return !commits.isEmpty()
        && (drainThrough.isPresent()
            || commits.stream().mapToLong(Commit::bytes).sum() >= buffer.bytes()
            || clock.millis() - commits.get(0).timeMillis() >= buffer.age().toMillis());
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
