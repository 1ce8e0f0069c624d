package dev.skipprflink.sql.frame;

import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.export.ArrowBatches;
import dev.skipprflink.sql.export.ResultBatches;
import dev.skipprflink.sql.export.RowBatches;
import dev.skipprflink.sql.result.JavaValues;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * Whole tables as Arrow batches, oldest rows first. A split is read by column where it can be, and
 * otherwise by row.
 */
public final class TableBatches implements ResultBatches {
  private final List<Column> union;
  private final ArrowBatches format;
  private final Deque<Supplier<BatchCursor>> unread = new ArrayDeque<>();
  private final Runnable release;
  private BatchCursor current;

  /** {@code release} runs when this is closed. */
  public TableBatches(List<PinnedTable> tables, Runnable release) {
    this.release = release;
    this.union =
        tables.stream().map(table -> table.schema().columns()).reduce(List.of(), UnionColumns::of);
    this.format =
        new ArrowBatches(
            union.stream().map(Column::name).toList(),
            union.stream().map(column -> FlinkTypes.of(column).getLogicalType()).toList());
    tables.forEach(this::plan);
  }

  @Override
  public Schema schema() {
    return format.schema();
  }

  @Override
  public ArrowRecordBatch next() {
    while (current != null || !unread.isEmpty()) {
      if (current == null) {
        current = unread.remove().get();
      }
      ArrowRecordBatch batch = current.next();
      if (batch != null) {
        return batch;
      }
      closeCurrent();
    }
    return null;
  }

  @Override
  public void close() {
    try {
      closeCurrent();
    } finally {
      release.run();
    }
  }

  private void plan(PinnedTable table) {
    TableSchema schema = table.schema();
    List<Column> own = schema.columns();
    Optional<List<WantedColumn>> stored =
        UnionColumns.arePlain(own) ? UnionColumns.asStored(union, own) : Optional.empty();
    Function<RowData, List<Object>> values =
        JavaValues.row((RowType) FlinkTypes.row(own).getLogicalType())
            .andThen(UnionColumns.conversion(union, own));
    for (Split split : Scan.everything(schema).plan(table, schema)) {
      unread.add(() -> stored.flatMap(split::openBatches).orElseGet(() -> byRow(split, values)));
    }
  }

  private BatchCursor byRow(Split split, Function<RowData, List<Object>> values) {
    Split.Cursor cursor = split.open();
    Iterator<List<Object>> rows =
        Stream.generate(cursor::next).takeWhile(Objects::nonNull).map(values).iterator();
    return new RowBatches(format, rows, () -> true, cursor::close);
  }

  private void closeCurrent() {
    BatchCursor open = current;
    current = null;
    if (open != null) {
      open.close();
    }
  }
}
