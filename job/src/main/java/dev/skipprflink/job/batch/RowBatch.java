package dev.skipprflink.job.batch;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Rows of one table as Arrow vectors, laid out as {@link ArrowSchemas} says. Whoever is handed a
 * batch owns it, and closes it or hands it on.
 */
public record RowBatch(String table, VectorSchemaRoot vectors) implements AutoCloseable {
  /** All batches come from here. Their size is bounded where they are made. */
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  public int rowCount() {
    return vectors.getRowCount();
  }

  @Override
  public void close() {
    vectors.close();
  }
}
