package dev.skipprflink.sql.export;

import dev.skipprflink.job.batch.RowBatch;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Batches that are filled row by row.
 *
 * @param isReady whether a further row is worth waiting for
 */
public record RowBatches(
    ArrowBatches format, Iterator<List<Object>> rows, BooleanSupplier isReady, Runnable release)
    implements ResultBatches {
  private static final int BATCH_BYTES = 8 << 20;

  @Override
  public Schema schema() {
    return format.schema();
  }

  @Override
  public ArrowRecordBatch next() {
    if (!rows.hasNext()) {
      return null;
    }
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema(), RowBatch.ALLOCATOR)) {
      format.fill(batch, rows, BATCH_BYTES, isReady);
      return new VectorUnloader(batch).getRecordBatch();
    }
  }

  @Override
  public void close() {
    release.run();
  }
}
