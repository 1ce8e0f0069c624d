package dev.skipprflink.sql.scan;

import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.ChangeKind;
import dev.skipprflink.job.batch.ChangeKinds;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SliceReader;
import dev.skipprflink.sql.table.Folds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

/**
 * One slice of the log.
 *
 * @param share null to read all its rows; otherwise it gives the survivors of this share
 * @param number its place in the tail
 */
record LogSplit(LogLocation log, Slice slice, List<FieldPath> fields, Folds.Share share, int number)
    implements Split {
  @Override
  public long leastRows() {
    return share == null ? slice.rows() : 0;
  }

  @Override
  public Cursor open() {
    return open(share == null ? null : share.fold());
  }

  @Override
  public Optional<BatchCursor> openBatches(List<WantedColumn> columns) {
    return share == null
        ? Optional.of(new LogBatches(new SliceReader(log, slice), columns))
        : Optional.empty();
  }

  /** {@code fold} is that of its share, if it has one. */
  Cursor open(Fold fold) {
    return new Rows(fold);
  }

  private final class Rows implements Cursor {
    private final Fold fold;
    private final SliceReader reader = new SliceReader(log, slice);
    private final GenericRowData row = new GenericRowData(fields.size());
    private RowBatch batch;
    private List<IntFunction<Object>> values;
    private BitSet wanted;
    private long rowsBefore;
    private int index = -1;

    Rows(Fold fold) {
      this.fold = fold;
    }

    @Override
    public RowData next() {
      while (index < 0) {
        closeBatch();
        batch = reader.next().orElse(null);
        if (batch == null) {
          return null;
        }
        values = valuesOfBatch();
        wanted = wantedRows();
        rowsBefore += batch.rowCount();
        index = wanted.nextSetBit(0);
      }
      for (int field = 0; field < values.size(); field++) {
        row.setField(field, values.get(field).apply(index));
      }
      index = wanted.nextSetBit(index + 1);
      return row;
    }

    @Override
    public void close() {
      closeBatch();
      reader.close();
    }

    private List<IntFunction<Object>> valuesOfBatch() {
      List<IntFunction<Object>> all =
          new ArrayList<>(ArrowValues.of(fields, batch.vectors().getFieldVectors()));
      for (int field = 0; field < all.size(); field++) {
        if (fields.get(field).isChangeKind()) {
          IntFunction<ChangeKind> kinds = ChangeKinds.of(batch);
          all.set(
              field, at -> StringData.fromString(kinds.apply(at).name().toLowerCase(Locale.ROOT)));
        }
      }
      return all;
    }

    private BitSet wantedRows() {
      if (fold != null) {
        return fold.survivors(batch, number, rowsBefore);
      }
      BitSet all = new BitSet(batch.rowCount());
      all.set(0, batch.rowCount());
      return all;
    }

    private void closeBatch() {
      if (batch != null) {
        batch.close();
        batch = null;
      }
    }
  }
}
