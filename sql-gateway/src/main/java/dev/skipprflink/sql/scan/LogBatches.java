package dev.skipprflink.sql.scan;

import dev.skipprflink.job.batch.ArrowParts;
import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.segment.SliceReader;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * The batches of a slice of the log in the wanted shape, with the buffers that they are stored in.
 */
final class LogBatches implements BatchCursor {
  private final SliceReader reader;
  private final List<WantedColumn> columns;

  LogBatches(SliceReader reader, List<WantedColumn> columns) {
    this.reader = reader;
    this.columns = columns;
  }

  @Override
  public ArrowRecordBatch next() {
    try (RowBatch batch = reader.next().orElse(null);
        ArrowParts parts = new ArrowParts()) {
      if (batch == null) {
        return null;
      }
      addAll(columns, batch.vectors().getFieldVectors(), batch.rowCount(), parts);
      return parts.toBatch(batch.rowCount());
    }
  }

  @Override
  public void close() {
    reader.close();
  }

  private static void addAll(
      List<WantedColumn> columns, List<FieldVector> vectors, int rows, ArrowParts parts) {
    Map<Integer, FieldVector> byId = ArrowSchemas.byId(vectors);
    for (WantedColumn wanted : columns) {
      FieldVector vector = byId.get(wanted.storedId());
      if (vector == null) {
        parts.nulls(wanted.column(), rows);
      } else {
        add(wanted, vector, parts);
      }
    }
  }

  private static void add(WantedColumn wanted, FieldVector vector, ArrowParts parts) {
    int rows = vector.getValueCount();
    ColumnType.Kind kind = wanted.column().kind();
    List<ArrowBuf> buffers = vector.getFieldBuffers();
    parts.node(rows, vector.getNullCount());
    parts.share(buffers.get(0));
    if (kind == ColumnType.Kind.LONG && vector instanceof IntVector) {
      ArrowBuf wide = parts.buffer((long) rows * Long.BYTES);
      for (long row = 0; row < rows; row++) {
        wide.setLong(row * Long.BYTES, buffers.get(1).getInt(row * Integer.BYTES));
      }
    } else if (kind == ColumnType.Kind.DOUBLE && vector instanceof Float4Vector) {
      ArrowBuf wide = parts.buffer((long) rows * Double.BYTES);
      for (long row = 0; row < rows; row++) {
        wide.setDouble(row * Double.BYTES, buffers.get(1).getFloat(row * Float.BYTES));
      }
    } else {
      buffers.stream().skip(1).forEach(parts::share);
    }
    List<FieldVector> inner = vector.getChildrenFromFields();
    addAll(
        wanted.children(),
        inner,
        kind == ColumnType.Kind.ARRAY ? inner.get(0).getValueCount() : rows,
        parts);
  }
}
