package dev.skipprflink.job.batch;

import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Arrow batches of one schema, in order. */
public interface BatchCursor extends AutoCloseable {
  /** The next batch, which the caller must close; null after the last. */
  ArrowRecordBatch next();

  @Override
  void close();
}
