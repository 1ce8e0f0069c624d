package dev.skipprflink.sql.catalog;

import dev.skipprflink.job.flink.InFlightSerializer;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.expressions.Expression;

/** A bounded scan that pins its table when its job starts, and lets go when the job ends. */
final class TableScan implements Source<RowData, TableScan.Work, TableScan.Backlog> {
  private static final long serialVersionUID = 1L;

  /** A split gives the same rows in the same order each time, so a count is a place in it. */
  record Work(int number, Split split, long rowsRead) implements SourceSplit, Serializable {
    @Override
    public String splitId() {
      return Integer.toString(number);
    }
  }

  /** The work that no reader has been given. */
  record Backlog(List<Work> work) implements Serializable {}

  private final PlannedTable table;
  private final FieldPath[] fields;
  private final Expression filter;
  private final long limit;

  TableScan(PlannedTable table, Scan scan) {
    this.table = table;
    this.fields = scan.fields().toArray(FieldPath[]::new);
    this.filter = scan.filter();
    this.limit = scan.limit();
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SplitEnumerator<Work, Backlog> createEnumerator(SplitEnumeratorContext<Work> context) {
    return ScanEnumerator.fresh(context, table, new Scan(List.of(fields), filter, limit));
  }

  @Override
  public SplitEnumerator<Work, Backlog> restoreEnumerator(
      SplitEnumeratorContext<Work> context, Backlog backlog) {
    return ScanEnumerator.restored(context, table, backlog);
  }

  @Override
  public SourceReader<RowData, Work> createReader(SourceReaderContext context) {
    return new ScanReader(context::sendSplitRequest, limit);
  }

  @Override
  public SimpleVersionedSerializer<Work> getSplitSerializer() {
    return new InFlightSerializer<>();
  }

  @Override
  public SimpleVersionedSerializer<Backlog> getEnumeratorCheckpointSerializer() {
    return new InFlightSerializer<>();
  }
}
