package dev.skipprflink.sql.verify;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.TableAudit;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Pin;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.job.segment.SliceReader;
import dev.skipprflink.sql.table.PinnedTable;
import java.time.Clock;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Compares one table of a database with what SELECT sees. The lake is pinned before the source is
 * read. So a key that differs is either wrong, or has a change that came after the pin.
 */
final class TableComparison implements AutoCloseable {
  private static final long MEMORY_BYTES = 32 << 20;

  /**
   * A suspect's details are the rows of each side, and then the places of the columns that differ.
   */
  private static final int FIRST_COLUMN = 2;

  private final Pipeline pipeline;
  private final TableAudit.Table source;
  private final TableFindings findings;
  private final Spool suspects = new Spool();
  private final Spool changed = new Spool();

  /** What cannot be judged, and why. */
  private final Map<Difference.Kind, String> excuses = new EnumMap<>(Difference.Kind.class);

  private Pin laterCommits;
  private long pinnedEntry;
  private RowPrints prints;
  private boolean keyed;
  private boolean replaced;

  TableComparison(Pipeline pipeline, TableAudit.Table source, TableFindings findings) {
    this.pipeline = pipeline;
    this.source = source;
    this.findings = findings;
  }

  /** Reads both sides, and returns whether any key differs. */
  boolean compare(Log log) {
    String table = findings.table();
    laterCommits = Pin.take(log.location(), table, Clock.systemUTC());
    try (PinnedTable lake = PinnedTable.open(pipeline, log, table)) {
      LogState state = log.state();
      pinnedEntry = state.head().number();
      laterCommits.narrow(pinnedEntry);
      TableAudit.Copy copy = source.copy(state.positions());
      if (copy == TableAudit.Copy.UNFINISHED) {
        findings.couldNotCheck("Its copy is not finished. Let a sync finish it, and verify again.");
        return false;
      }
      if (copy == TableAudit.Copy.CHANGES_ONLY) {
        excuses.put(
            Difference.Kind.MISSING,
            "the table was never copied, and so holds only rows that have changed");
      }
      SourceSide side = new SourceSide(pipeline.decoding(), source, table, state);
      TableSchema logged = state.schemas().table(table);
      // It may be ahead of the pinned entry, and then differs only in keys that are in flight.
      try (SinkRows sink = SinkRows.open(pipeline, log, table).orElse(null)) {
        if (sink != null || Visibility.check(pipeline, state, findings)) {
          findSuspects(side, lake, sink, logged);
        }
      }
    }
    return suspects.digest().rows() > 0;
  }

  /** Takes the changes that the log has gained since the lake was pinned. */
  void addLoggedChanges(Log log) {
    TableState held = log.state().table(findings.table());
    if (held.reclaimedThrough() > pinnedEntry) {
      throw new SkipprException(
          "the log has dropped changes that were pinned. Check that this user may write to "
              + log.location().describe()
              + ", and verify again.");
    }
    for (Commit commit : held.commitsAfter(pinnedEntry)) {
      for (Slice slice : commit.slices()) {
        replaced |= !slice.effect().changes();
        if (!replaced) {
          SliceReader.forEach(log.location(), slice, batch -> addChanges(batch, log.schemas()));
        }
      }
    }
  }

  void addChanges(RowBatch batch, Schemas schemas) {
    replaced |= !batch.effect().changes() || !keyed;
    if (!replaced) {
      List<Integer> key = batch.effect().key();
      List<Column> columns =
          schemas.table(batch.table()).columns().stream()
              .filter(column -> key.contains(column.id()))
              .toList();
      new RowPrints(columns, key, column -> false).addAll(batch, changed);
    }
  }

  /** Once it has all changes up to the end of {@link #compare}: tells the suspects apart. */
  void judge(String remedy) {
    if (replaced) {
      giveUp(
          "the table has been truncated or copied again meanwhile. Let a sync catch up, and verify again.");
      return;
    }
    Map<String, Long> excused = new TreeMap<>();
    new Narrowing((suspect, change) -> suspect.rows() > 0, MEMORY_BYTES)
        .run(
            suspects,
            changed,
            pair -> {
              Difference difference = difference(pair.left().first());
              if (pair.right().rows() > 0) {
                findings.addInFlight();
              } else if (excuses.containsKey(difference.kind())) {
                excused.merge(excuses.get(difference.kind()), 1L, Long::sum);
              } else {
                findings.add(difference);
              }
            });
    excused.forEach(
        (why, rows) ->
            findings.couldNotCheck(
                "Not compared: "
                    + Findings.count(rows, "row")
                    + " that only one side has, since "
                    + why
                    + "."));
    if (findings.differing() > 0) {
      findings.differs(remedy);
    }
  }

  void giveUp(String why) {
    findings.couldNotCheck(
        "Cannot tell whether "
            + Findings.count(suspects.digest().rows(), "difference")
            + " may be in flight: "
            + why);
  }

  @Override
  public void close() {
    if (laterCommits != null) {
      laterCommits.close();
      laterCommits = null;
    }
    suspects.close();
    changed.close();
  }

  /** {@code sink} is null, unless it has the rows in place of the lake. */
  private void findSuspects(SourceSide side, PinnedTable lake, SinkRows sink, TableSchema logged) {
    try (Spool expected = new Spool();
        Spool found = new Spool()) {
      side.read(expected, findings);
      keyed = !side.key().isEmpty();
      TableSchema schema = asTheLakeHasIt(side.schema(), logged, lake.schema());
      prints = new RowPrints(schema.columns(), side.key(), side::gives);
      if (sink == null) {
        prints.addAll(lake, schema, found);
      } else {
        sink.forEach(
            prints.columns(),
            row -> found.add(prints.entry(row)),
            batch -> prints.addAll(batch, found));
      }
      findings.counted(expected.digest().rows(), found.digest().rows());
      if (expected.digest().rows() > 0) {
        noteLeftOut(side, lake.schema());
      }
      if (!side.filtersRepeatably()) {
        String why = "a filter reads the clock, chance or a column that is gone";
        excuses.put(Difference.Kind.MISSING, why);
        excuses.put(Difference.Kind.EXTRA, why);
      }
      new Narrowing(Digest::differsFrom, MEMORY_BYTES)
          .run(expected, found, pair -> suspects.add(suspect(pair)));
    }
  }

  private void noteLeftOut(SourceSide side, TableSchema lake) {
    List<String> names =
        lake.columns().stream().filter(column -> !side.gives(column)).map(Column::name).toList();
    if (!names.isEmpty()) {
      findings.note(
          "Columns not compared, since the source does not decide their values: "
              + String.join(", ", names)
              + ".");
    }
  }

  /**
   * The lake's type may be wider than the log's. Where the source has changed a column, that wins.
   */
  private static TableSchema asTheLakeHasIt(
      TableSchema wanted, TableSchema logged, TableSchema lake) {
    Set<Column> unchanged = new HashSet<>(logged.columns());
    Map<Integer, Column> inLake =
        lake.columns().stream().collect(Collectors.toMap(Column::id, column -> column));
    return new TableSchema(
        wanted.columns().stream()
            .map(
                column ->
                    unchanged.contains(column) ? inLake.getOrDefault(column.id(), column) : column)
            .toList(),
        wanted.lastId());
  }

  private static Spool.Entry suspect(Narrowing.Pair pair) {
    Spool.Entry any = pair.left().rows() > 0 ? pair.left().first() : pair.right().first();
    IntStream columns = IntStream.empty();
    if (pair.left().rows() == 1 && pair.right().rows() == 1) {
      int[] found = pair.right().first().details();
      int[] expected = Arrays.copyOf(any.details(), found.length);
      columns = IntStream.range(0, found.length).filter(place -> expected[place] != found[place]);
    }
    IntStream rows = IntStream.of(saturated(pair.left().rows()), saturated(pair.right().rows()));
    return new Spool.Entry(any.key(), 0, any.label(), IntStream.concat(rows, columns).toArray());
  }

  private Difference difference(Spool.Entry suspect) {
    int[] details = suspect.details();
    return new Difference(
        prints.named(suspect.label()),
        details[0],
        details[1],
        Arrays.stream(details, FIRST_COLUMN, details.length)
            .mapToObj(place -> prints.columns().get(place).name())
            .toList());
  }

  private static int saturated(long rows) {
    return (int) Math.min(rows, Integer.MAX_VALUE);
  }
}
