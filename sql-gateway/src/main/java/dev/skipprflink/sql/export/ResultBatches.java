package dev.skipprflink.sql.export;

import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.sql.QueryResult;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A result as Arrow batches, which are made as they are asked for. Closing it ends the statement.
 */
public interface ResultBatches extends BatchCursor {
  Schema schema();

  /** Takes over the result. A batch of a STREAM does not wait for more rows than its first. */
  static ResultBatches of(QueryResult result) {
    return new RowBatches(
        new ArrowBatches(ExportSchema.of(result)), result.rows(), result::isReady, result::close);
  }
}
