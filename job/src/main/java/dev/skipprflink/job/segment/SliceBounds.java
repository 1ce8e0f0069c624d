package dev.skipprflink.job.segment;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.List;

/**
 * What the columns of a slice may hold, so that a query can pass it by. Records and arrays have no
 * bounds, but the fields of records do.
 *
 * @param complete whether a column that is not listed is null in every row
 */
public record SliceBounds(boolean complete, List<ColumnBounds> columns) {
  /** Of a slice that was written without bounds. */
  static final SliceBounds UNKNOWN = new SliceBounds(false, List.of());

  public SliceBounds {
    columns = List.copyOf(columns);
  }

  /** For a column that has no children and is in no array. */
  public ColumnBounds of(Column column) {
    ColumnType.Kind kind = ColumnBounds.widest(column.kind());
    boolean values = !complete;
    for (ColumnBounds stored : columns) {
      if (stored.id() == column.id()) {
        if (stored.kind() == kind) {
          return stored;
        }
        values = true;
      }
    }
    return new ColumnBounds(column.id(), kind, true, values, null, null, false);
  }
}
