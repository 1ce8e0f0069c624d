package dev.skipprflink.sql.catalog;

import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.flink.WakingReader;
import dev.skipprflink.sql.catalog.TableScan.Work;
import dev.skipprflink.sql.scan.Split;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** Reads one split at a time, on the task's thread, and then asks for the next. */
final class ScanReader extends WakingReader<RowData, Work> {
  private final Runnable ask;
  private final Deque<Work> waiting = new ArrayDeque<>();
  private long rowsWanted;
  private boolean asked;
  private boolean noMore;
  private Work current;
  private Split.Cursor rows;
  private long rowsRead;

  /** It ends after {@code limit} rows. */
  ScanReader(Runnable ask, long limit) {
    this.ask = ask;
    this.rowsWanted = limit;
  }

  @Override
  public void start() {}

  @Override
  protected InputStatus handOn(ReaderOutput<RowData> output) {
    if (rowsWanted == 0) {
      return InputStatus.END_OF_INPUT;
    }
    if (current == null) {
      if (waiting.isEmpty()) {
        return awaitWork();
      }
      current = waiting.remove();
      rows = current.split().open();
      rowsRead = 0;
    }
    RowData row = rows.next();
    if (row == null) {
      current = null;
      close();
    } else if (++rowsRead > current.rowsRead()) {
      rowsWanted--;
      output.collect(row);
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public void addSplits(List<Work> work) {
    waiting.addAll(work);
    asked = false;
    wake();
  }

  @Override
  public void notifyNoMoreSplits() {
    noMore = true;
    wake();
  }

  @Override
  public List<Work> snapshotState(long checkpointId) {
    List<Work> left = new ArrayList<>(waiting);
    if (current != null) {
      left.add(
          0, new Work(current.number(), current.split(), Math.max(rowsRead, current.rowsRead())));
    }
    return left;
  }

  @Override
  public void close() {
    Split.Cursor open = rows;
    rows = null;
    if (open != null) {
      JobFailures.cleanUp(open::close);
    }
  }

  private InputStatus awaitWork() {
    if (noMore) {
      return InputStatus.END_OF_INPUT;
    }
    if (!asked) {
      asked = true;
      ask.run();
    }
    return InputStatus.NOTHING_AVAILABLE;
  }
}
