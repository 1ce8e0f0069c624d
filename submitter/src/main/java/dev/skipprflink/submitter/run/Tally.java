package dev.skipprflink.submitter.run;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Counts;
import dev.skipprflink.job.log.LogState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Counts what one run has done, from the log and the markers, so no restart can miscount. */
final class Tally {
  private final Pipeline pipeline;
  private final long startNanos;
  private final OptionalLong bytesToRead;
  private final Counts countsBefore;
  private final long rowsBefore;
  private final long deadlettersBefore;
  private final long bytesBefore;
  private final long writtenBefore;

  /** The last count of written rows, which walks every commit, and what it was made from. */
  private long written;

  private List<Object> writtenAt = List.of();

  Tally(
      Pipeline pipeline,
      LogState state,
      Map<String, Delivered> delivered,
      OptionalLong bytesToRead,
      long startNanos) {
    this.pipeline = pipeline;
    this.startNanos = startNanos;
    this.bytesToRead = bytesToRead;
    this.countsBefore = state.counts();
    this.rowsBefore = rows(state);
    this.deadlettersBefore = deadletters(state);
    this.bytesBefore = state.sourceBytes();
    this.writtenBefore = written(state, delivered);
  }

  /** A table with no marker given counts as delivered as far as it is reclaimed. */
  Events.Progress progress(LogState state, Map<String, Delivered> delivered, boolean delivering) {
    List<Object> now = List.of(state.head(), delivered);
    if (!now.equals(writtenAt)) {
      written = written(state, delivered);
      writtenAt = now;
    }
    return new Events.Progress(
        state.counts().records() - countsBefore.records(),
        Math.max(0, rows(state) - rowsBefore),
        deadletters(state) - deadlettersBefore,
        state.counts().filtered() - countsBefore.filtered(),
        state.counts().updates() - countsBefore.updates(),
        state.counts().deletes() - countsBefore.deletes(),
        state.sourceBytes() - bytesBefore,
        bytesToRead,
        Math.max(0, written - writtenBefore),
        delivering,
        Duration.ofNanos(System.nanoTime() - startNanos));
  }

  List<String> rowTables(LogState state) {
    return state.tableNames().stream()
        .filter(table -> !table.equals(pipeline.deadletterTable()))
        .toList();
  }

  /** One that the sink has refused counts as a deadletter instead. */
  private long rows(LogState state) {
    return rowTables(state).stream().mapToLong(table -> state.table(table).totalRows()).sum()
        - state.refusedRows();
  }

  private long deadletters(LogState state) {
    return state.table(pipeline.deadletterTable()).totalRows();
  }

  private long written(LogState state, Map<String, Delivered> delivered) {
    long written = rows(state);
    for (String table : rowTables(state)) {
      if (pipeline.routes().of(table).isPresent()) {
        long through = delivered.containsKey(table) ? delivered.get(table).through() : 0;
        written -= state.table(table).commitsAfter(through).stream().mapToLong(Commit::rows).sum();
      }
    }
    return written;
  }
}
