package dev.skipprflink.sql.export;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.sql.QueryResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;

/** An Arrow IPC file, of which one batch is in memory at a time. */
final class ArrowExport {
  private static final int BATCH_BYTES = 16 << 20;

  private ArrowExport() {}

  static void write(QueryResult result, OutputStream out) throws IOException {
    ArrowBatches batches = new ArrowBatches(ExportSchema.of(result));
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(batches.schema(), RowBatch.ALLOCATOR);
        ArrowFileWriter file = new ArrowFileWriter(batch, null, Channels.newChannel(out))) {
      file.start();
      while (result.rows().hasNext()) {
        batches.fill(batch, result.rows(), BATCH_BYTES);
        file.writeBatch();
      }
      file.end();
    }
  }
}
