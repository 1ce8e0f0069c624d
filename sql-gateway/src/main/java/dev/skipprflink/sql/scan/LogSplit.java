package dev.skipprflink.sql.scan;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SliceReader;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/** One slice of the log. */
record LogSplit(LogLocation log, Slice slice, List<FieldPath> fields) implements Split {
  @Override
  public long leastRows() {
    return slice.rows();
  }

  @Override
  public Cursor open() {
    return new Rows();
  }

  private final class Rows implements Cursor {
    private final SliceReader reader = new SliceReader(log, slice);
    private final GenericRowData row = new GenericRowData(fields.size());
    private RowBatch batch;
    private List<IntFunction<Object>> values;
    private int index;

    @Override
    public RowData next() {
      while (batch == null || index == batch.rowCount()) {
        closeBatch();
        batch = reader.next().orElse(null);
        if (batch == null) {
          return null;
        }
        values = ArrowValues.of(fields, batch.vectors().getFieldVectors());
        index = 0;
      }
      for (int field = 0; field < values.size(); field++) {
        row.setField(field, values.get(field).apply(index));
      }
      index++;
      return row;
    }

    @Override
    public void close() {
      closeBatch();
      reader.close();
    }

    private void closeBatch() {
      if (batch != null) {
        batch.close();
        batch = null;
      }
    }
  }
}
