package dev.skipprflink.connector.iceberg.upkeep;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.job.connector.Upkeep;
import dev.skipprflink.job.flink.JobFailures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/**
 * Copies the rows of some files of one partition into one file, row by row. It uses Iceberg's own
 * readers and writer, which know every type and whatever other engines write.
 */
final class FileMerger {
  /** The writer counts its open pages before they are compressed, so less would hold few rows. */
  private static final long MIN_ROW_GROUP_BYTES = 2 << 20;

  private final Table table;
  private final Schema schema;
  private final Upkeep.Turn turn;
  private final int columns;
  private final List<Types.NestedField> key;

  FileMerger(Table table, Upkeep.Turn turn) {
    this.table = table;
    this.schema = table.schema();
    this.turn = turn;
    this.key = TableKey.of(table);
    this.columns = Math.max(1, schema.idToName().size());
  }

  int columns() {
    return columns;
  }

  boolean isKeyed() {
    return !key.isEmpty();
  }

  /** Several threads may call this at once. */
  Merge merge(List<FileScanTask> group) {
    Optional<RowOrigins> origins =
        isKeyed() ? Optional.of(new RowOrigins(group.size())) : Optional.empty();
    return new Merge(group, copy(group, origins), origins);
  }

  private Optional<DataFile> copy(List<FileScanTask> group, Optional<RowOrigins> origins) {
    DataFile first = group.get(0).file();
    PartitionSpec spec = table.specs().get(first.specId());
    SortOrder order = order(first);
    String location = Locations.beside(table, first, ".parquet");
    try {
      MergedFile file = new MergedFile(table, schema, location, rowGroupBytes(group));
      List<LiveRows> sources =
          group.stream().map(task -> new LiveRows(table, task, schema)).toList();
      boolean sorted;
      try (file;
          MergedRows rows =
              new MergedRows(
                  rows(sources, origins), schema, order.isSorted() ? order : keyOrder())) {
        rows.forEach(
            (row, source) -> {
              turn.checkCancelled();
              origins.ifPresent(kept -> kept.next(source));
              file.add(row);
            });
        sorted = rows.cameInOrder();
      }
      requireAllRows(group, sources.stream().mapToLong(LiveRows::rowsRead).sum());
      if (file.rows() == 0) {
        table.io().deleteFile(location);
        return Optional.empty();
      }
      DataFiles.Builder description =
          DataFiles.builder(spec).withSortOrder(sorted ? order : SortOrder.unsorted());
      return Optional.of(
          file.describe(
              spec.fields().isEmpty()
                  ? description
                  : description.withPartition(first.partition())));
    } catch (IOException | RuntimeException e) {
      JobFailures.cleanUp(() -> table.io().deleteFile(location));
      String action = "merge " + group.size() + " files in " + Locations.folder(first.location());
      RuntimeException explained = IcebergFailures.explain(action, e);
      throw explained != e
          ? explained
          : new SkipprException("Cannot " + action + ": " + e.getMessage(), e);
    }
  }

  /** Each file is opened only when it is read. */
  private static List<Supplier<CloseableIterable<Record>>> rows(
      List<LiveRows> sources, Optional<RowOrigins> origins) {
    return IntStream.range(0, sources.size())
        .<Supplier<CloseableIterable<Record>>>mapToObj(
            source ->
                () ->
                    sources
                        .get(source)
                        .read(
                            position -> origins.ifPresent(kept -> kept.willCopy(source, position))))
        .toList();
  }

  /** Keeps neighbouring keys in one row group, so that a search for them skips the others. */
  private SortOrder keyOrder() {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    key.forEach(field -> order.asc(field.name()));
    return order.build();
  }

  /** Iceberg's writer ends a row group by its size alone, so the rows' size is estimated. */
  private long rowGroupBytes(List<FileScanTask> group) {
    long bytes = group.stream().mapToLong(FileScanTask::length).sum();
    long rows = group.stream().mapToLong(task -> task.file().recordCount()).sum();
    return isKeyed()
        ? Math.max(MIN_ROW_GROUP_BYTES, bytes * TableKey.ROW_GROUP_ROWS / Math.max(1, rows))
        : Long.MAX_VALUE;
  }

  /** The files' own. Some engines sort their files without saying so, so others get the table's. */
  private SortOrder order(DataFile file) {
    SortOrder own = file.sortOrderId() == null ? null : table.sortOrders().get(file.sortOrderId());
    SortOrder order = own == null || own.isUnsorted() ? table.sortOrder() : own;
    return order.fields().stream().allMatch(field -> schema.findField(field.sourceId()) != null)
        ? order
        : SortOrder.unsorted();
  }

  private static void requireAllRows(List<FileScanTask> group, long read) {
    long stored = group.stream().mapToLong(task -> task.file().recordCount()).sum();
    if (read != stored) {
      throw new IllegalStateException(
          "they hold " + read + " rows, but the table counts " + stored);
    }
  }
}
