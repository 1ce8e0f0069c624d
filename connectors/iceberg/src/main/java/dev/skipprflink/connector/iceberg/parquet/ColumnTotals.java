package dev.skipprflink.connector.iceberg.parquet;

import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/** The counts and bounds of one column over a whole file. */
final class ColumnTotals {
  private final ColumnDescriptor column;
  private final Statistics<?> statistics;
  private long entryCount;
  private long nanCount;

  ColumnTotals(ColumnDescriptor column) {
    this.column = column;
    this.statistics = Statistics.createStats(column.getPrimitiveType());
  }

  void add(int entries, int nans, Statistics<?> page) {
    entryCount += entries;
    nanCount += nans;
    statistics.mergeStatistics(page);
  }

  ColumnDescriptor column() {
    return column;
  }

  /** Nulls included. */
  long entryCount() {
    return entryCount;
  }

  long nanCount() {
    return nanCount;
  }

  /** The null count, and bounds that leave out NaN. */
  Statistics<?> statistics() {
    return statistics;
  }
}
