package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.data.RowData;

/** The job of one query, and the way by which its rows come back. Closing it stops the job. */
interface QueryJob extends AutoCloseable {
  String CANCELLED = "The query was cancelled.";

  /** The table in a form that this job's tasks can read. */
  ScannedTable scan(PinnedTable table);

  ScannedTable follow(LogTail tail);

  void start(QueryPlan plan);

  /**
   * Waits for more rows. There are none after the last.
   *
   * @param check runs while it waits, and ends the wait by throwing
   * @throws ExecutionException with the job's failure
   */
  Optional<List<RowData>> take(Runnable check) throws ExecutionException, InterruptedException;

  @Override
  void close();

  /** Whether {@link #take} is known not to wait. */
  default boolean hasRowsAtHand() {
    return false;
  }

  static void checkSuccess(JobResult result) throws ExecutionException {
    if (!result.isSuccess()) {
      throw new ExecutionException(
          result
              .getSerializedThrowable()
              .map(failure -> failure.deserializeError(QueryJob.class.getClassLoader()))
              .orElseGet(() -> new SkipprException(CANCELLED)));
    }
  }
}
