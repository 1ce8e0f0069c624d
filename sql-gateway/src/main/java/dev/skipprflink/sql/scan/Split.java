package dev.skipprflink.sql.scan;

import java.io.Serializable;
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

  /** A number of rows that it is sure to give. */
  long leastRows();
}
