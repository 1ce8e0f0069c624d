package dev.skipprflink.sql.engine;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.data.RowData;

/**
 * Hands a local job's rows to the thread that asked for them. It holds a few chunks, so the job
 * runs no faster than they are taken. Flink's own collector would open a port, poll it, and refuse
 * a row larger than its buffer.
 */
final class ResultChannel {
  private static final int CHUNKS = 8;
  private static final long POLL_MILLIS = 10;

  private final BlockingQueue<List<RowData>> chunks = new ArrayBlockingQueue<>(CHUNKS);

  void put(List<RowData> chunk) throws InterruptedException {
    chunks.put(chunk);
  }

  boolean isEmpty() {
    return chunks.isEmpty();
  }

  /** Waits a moment for the next chunk. */
  Optional<List<RowData>> take() throws InterruptedException {
    return Optional.ofNullable(chunks.poll(POLL_MILLIS, TimeUnit.MILLISECONDS));
  }

  /** The next chunk of a job that has ended. */
  Optional<List<RowData>> takeLeft() {
    return Optional.ofNullable(chunks.poll());
  }
}
