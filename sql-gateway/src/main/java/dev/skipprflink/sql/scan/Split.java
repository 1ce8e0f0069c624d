package dev.skipprflink.sql.scan;

import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.WantedColumn;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.data.RowData;

/** A part of a table that one reader reads: a row group of a file, or a slice of the log. */
public interface Split extends Serializable {
  /** Rows with one value for each field of the scan. */
  interface Cursor extends AutoCloseable {
    /** The next row, valid until the next call; null after the last. */
    RowData next();

    @Override
    void close();
  }

  Cursor open();

  /**
   * The same rows by column, if they can be read so. The scan must be of whole columns, of which
   * none needs a conversion.
   */
  default Optional<BatchCursor> openBatches(List<WantedColumn> columns) {
    return Optional.empty();
  }

  /** A number of rows that it is sure to give. */
  long leastRows();
}
