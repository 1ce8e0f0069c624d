package dev.skipprflink.sql.scan;

import java.util.Iterator;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** Reads splits one after the other, with one open at a time. */
public final class SplitsCursor implements Split.Cursor {
  private final Iterator<Split> splits;
  private Split.Cursor current;

  public SplitsCursor(List<Split> splits) {
    this.splits = splits.iterator();
  }

  @Override
  public RowData next() {
    while (current != null || splits.hasNext()) {
      if (current == null) {
        current = splits.next().open();
      }
      RowData row = current.next();
      if (row != null) {
        return row;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    Split.Cursor open = current;
    current = null;
    if (open != null) {
      open.close();
    }
  }
}
