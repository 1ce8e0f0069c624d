package dev.skipprflink.sql.verify;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.EarlierRows;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.RecordCounter;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.expressions.Expressions;

/**
 * For a source that is no database. It follows the counts from the source's records, through what
 * the log made of them, to the rows that SELECT sees.
 */
record RecordCheck(Pipeline pipeline, Log log, Verification.Request request) {
  Verification run() {
    List<TableFindings> tables =
        rowTables().stream().filter(request::wants).map(this::count).toList();
    return new Verification(
        false,
        request.tables().isEmpty() ? Optional.of(reconcile(log.refresh())) : Optional.empty(),
        tables);
  }

  private List<String> rowTables() {
    return log.state().tableNames().stream()
        .filter(table -> !table.equals(pipeline.deadletterTable()))
        .toList();
  }

  private RecordFindings reconcile(LogState state) {
    TableState deadletters = state.table(pipeline.deadletterTable());
    RecordFindings findings =
        new RecordFindings(
            state.counts().records(),
            state.totalRows() - state.refusedRows(),
            deadletters.openRows(),
            state.counts().filtered());
    long surplus =
        findings.rows() + deadletters.totalRows() + findings.filtered() - findings.read();
    if (pipeline.source().sendsChanges()) {
      findings.couldNotCheck(
          "A change need not make exactly one row, so these figures were not added up.");
    } else if (findings.read() == 0 && surplus > 0) {
      findings.couldNotCheck("The log is from a release that did not count records.");
      return findings;
    } else if (surplus < 0 || (surplus > 0 && deadletters.closedThrough() == 0)) {
      findings.differs(
          "The log accounts for " + Findings.count(findings.read() + surplus, "record") + ".");
    } else if (deadletters.closedThrough() > 0) {
      findings.note(
          "Replay and purge have closed "
              + Findings.count(deadletters.totalRows() - deadletters.openRows(), "deadletter")
              + ", which gave "
              + Findings.count(surplus, "row")
              + ".");
    }
    recount(Map.copyOf(state.positions()), state.sourceBytes(), findings);
    return findings;
  }

  private void recount(Map<String, Position> positions, long bytesRead, RecordFindings findings) {
    RecordCounter counter = new RecordCounter(pipeline.decoding());
    AtomicLong bytes = new AtomicLong();
    try {
      if (!pipeline
          .source()
          .reread(
              positions,
              chunk -> {
                counter.add(chunk.lines());
                bytes.addAndGet(chunk.sourceBytes());
              })) {
        findings.couldNotCheck("Counting the records in this kind of source is not supported yet.");
        return;
      }
      if (pipeline.source().backlog(positions).orElse(0) > 0) {
        findings.note("The source has more that is not read yet.");
      }
    } catch (SkipprException e) {
      findings.couldNotCheck(e.getMessage());
      return;
    }
    if (bytes.get() != bytesRead) {
      findings.couldNotCheck(
          "The source's records were not counted: "
              + Findings.count(bytesRead, "byte")
              + " were read, and "
              + Findings.count(bytes.get(), "byte")
              + " are found again. Some input has been removed, replaced or skipped, or is half read.");
      return;
    }
    findings.recounted(counter.count());
    if (counter.count() != findings.read()) {
      findings.differs(
          "What was read of the source now holds "
              + Findings.count(counter.count(), "record")
              + ".");
    }
  }

  private TableFindings count(String table) {
    TableFindings findings = new TableFindings(table, request.limit());
    try (PinnedTable pinned = PinnedTable.open(pipeline, log, table)) {
      LogState state = log.state();
      if (pipeline.source().sendsChanges()) {
        findings.couldNotCheck(
            "It takes updates and deletes, and checking those against this kind of source is not supported yet.");
      } else {
        try (SinkRows sink = SinkRows.open(pipeline, log, table).orElse(null)) {
          if (sink != null) {
            compare(sink, state, findings);
          } else if (Visibility.check(pipeline, state, findings)) {
            compare(pinned, state, findings);
          }
        }
      }
    } catch (SkipprException e) {
      findings.couldNotCheck(e.getMessage());
    }
    return findings;
  }

  private void compare(PinnedTable pinned, LogState state, TableFindings findings) {
    long landed = state.table(findings.table()).totalRows();
    long delivered = landed - pinned.tail().slices().stream().mapToLong(Slice::rows).sum();
    OptionalLong earlier =
        pinned
            .lake()
            .map(lake -> EarlierRows.of(lake, pipeline.name(), delivered, state.resetEntry() > 0))
            .orElse(OptionalLong.of(0));
    if (earlier.isEmpty()) {
      findings.couldNotCheck(
          "It also has rows from another pipeline, from before its adoption or from before a reset, and its snapshots do not tell how many.");
      return;
    }
    if (earlier.getAsLong() > 0) {
      findings.note(
          "It had " + Findings.count(earlier.getAsLong(), "row") + " before this log's first.");
    }
    compare(landed + earlier.getAsLong(), rowsOf(pinned), findings);
  }

  private static void compare(SinkRows sink, LogState state, TableFindings findings) {
    if (sink.snapshot().isShared() || state.resetEntry() > 0) {
      findings.couldNotCheck(
          "It may also have rows from another pipeline, from before its adoption or from before a reset.");
      return;
    }
    AtomicLong found = new AtomicLong();
    sink.forEach(
        List.of(), row -> found.incrementAndGet(), batch -> found.addAndGet(batch.rowCount()));
    compare(
        state.table(findings.table()).totalRows() - sink.snapshot().refusedRows(),
        found.get(),
        findings);
  }

  private static void compare(long expected, long found, TableFindings findings) {
    findings.counted(expected, found);
    if (found != expected) {
      findings.differs(
          "It has "
              + Findings.count(Math.abs(found - expected), "row")
              + (found < expected ? " too few." : " too many."));
    }
  }

  private static long rowsOf(PinnedTable table) {
    long rows = 0;
    try (SplitsCursor cursor =
        new SplitsCursor(
            new Scan(List.of(), Expressions.alwaysTrue(), Long.MAX_VALUE)
                .plan(table, table.schema()))) {
      while (cursor.next() != null) {
        rows++;
      }
    }
    return rows;
  }
}
