package dev.skipprflink.sql.engine;

import dev.skipprflink.sql.scan.Split;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.io.DefaultInputSplitAssigner;
import org.apache.flink.api.common.io.InputFormat;
import org.apache.flink.api.common.io.statistics.BaseStatistics;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.core.io.InputSplitAssigner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.InstantiationUtil;

/** Reads a fixed list of splits. Each goes to the next subtask that is free, oldest first. */
final class SplitsInputFormat implements InputFormat<RowData, GenericInputSplit> {
  private static final long serialVersionUID = 1L;

  /**
   * The JobManager needs only their number. To unpack them would tie our classes to its threads for
   * good, through a thread-local of Avro's.
   */
  private final byte[] packed;

  private final int count;
  private long rowsWanted;
  private transient Split[] splits;
  private transient Split.Cursor cursor;
  private transient boolean ended;

  /** Each subtask stops after {@code limit} rows. */
  SplitsInputFormat(List<Split> splits, long limit) {
    try {
      this.packed = InstantiationUtil.serializeObject(splits.toArray(Split[]::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.count = splits.size();
    this.rowsWanted = limit;
  }

  @Override
  public void configure(Configuration unused) {}

  @Override
  public BaseStatistics getStatistics(BaseStatistics cached) {
    return cached;
  }

  /** Newest first, because the assigner takes from the end. */
  @Override
  public GenericInputSplit[] createInputSplits(int subtasks) {
    return IntStream.range(0, count)
        .mapToObj(i -> new GenericInputSplit(count - 1 - i, count))
        .toArray(GenericInputSplit[]::new);
  }

  @Override
  public InputSplitAssigner getInputSplitAssigner(GenericInputSplit[] all) {
    return new DefaultInputSplitAssigner(all);
  }

  @Override
  public void open(GenericInputSplit split) throws IOException {
    ended = rowsWanted == 0;
    if (!ended) {
      cursor = splits()[split.getSplitNumber()].open();
    }
  }

  @Override
  public boolean reachedEnd() {
    return ended;
  }

  @Override
  public RowData nextRecord(RowData reuse) {
    RowData row = cursor.next();
    ended = row == null || --rowsWanted == 0;
    return row;
  }

  @Override
  public void close() {
    Split.Cursor open = cursor;
    cursor = null;
    if (open != null) {
      open.close();
    }
  }

  private Split[] splits() throws IOException {
    try {
      if (splits == null) {
        splits = InstantiationUtil.deserializeObject(packed, getClass().getClassLoader());
      }
      return splits;
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
