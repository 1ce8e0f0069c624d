package dev.skipprflink.sql.scan;

import dev.skipprflink.connector.iceberg.parquet.ParquetBatchReader;
import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Column;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The rows of a {@link LakeSplit}, read by column. */
final class LakeBatches implements BatchCursor {
  private final String location;
  private final ParquetBatchReader file;

  private LakeBatches(String location, ParquetBatchReader file) {
    this.location = location;
    this.file = file;
  }

  /** Absent if only Iceberg's reader of rows can tell what the split holds. */
  static Optional<BatchCursor> open(LakeSplit split, List<WantedColumn> columns) {
    FileScanTask task = split.task();
    if (task.file().format() != FileFormat.PARQUET
        || task.file().keyMetadata() != null
        || task.deletes().stream()
            .anyMatch(deletes -> deletes.content() != FileContent.POSITION_DELETES)) {
      return Optional.empty();
    }
    Collection<Types.NestedField> read =
        TypeUtil.indexById(split.reader().readSchema().asStruct()).values();
    Map<Integer, Integer> fieldIds = new HashMap<>();
    link(
        split.reader().fields().stream().map(FieldPath::leaf).toList(),
        split.reader().readSchema().columns(),
        fieldIds);
    String location = task.file().location();
    return LakeSplit.reading(
        location,
        () -> {
          ParquetBatchReader file =
              new ParquetBatchReader(
                  split.reader().io(),
                  task,
                  columns.stream().map(column -> column.under(fieldIds::get)).toList(),
                  skipped(split));
          if (file.canRead()
              && read.stream()
                  .noneMatch(field -> isFilledIn(field, task) && !file.has(field.fieldId()))) {
            return Optional.of(new LakeBatches(location, file));
          }
          file.close();
          return Optional.empty();
        });
  }

  @Override
  public ArrowRecordBatch next() {
    return LakeSplit.reading(location, file::next);
  }

  @Override
  public void close() {
    LakeSplit.reading(
        location,
        () -> {
          file.close();
          return null;
        });
  }

  /** Whether a file that lacks the field has other values for it than null. */
  private static boolean isFilledIn(Types.NestedField field, FileScanTask task) {
    return field.initialDefaultLiteral() != null
        || task.spec().identitySourceIds().contains(field.fieldId());
  }

  private static void link(
      List<Column> columns, List<Types.NestedField> fields, Map<Integer, Integer> fieldIds) {
    for (int i = 0; i < columns.size(); i++) {
      fieldIds.put(columns.get(i).id(), fields.get(i).fieldId());
      if (fields.get(i).type().isNestedType()) {
        link(columns.get(i).children(), fields.get(i).type().asNestedType().fields(), fieldIds);
      }
    }
  }

  private static BitSet skipped(LakeSplit split) {
    BitSet rows = split.hidden().unpack();
    List<DeleteFile> deletes = split.task().deletes();
    if (!deletes.isEmpty()) {
      new BaseDeleteLoader(split.reader().io()::newInputFile)
          .loadPositionDeletes(deletes, split.task().file().location())
          .forEach(position -> rows.set(Math.toIntExact(position)));
    }
    return rows;
  }
}
