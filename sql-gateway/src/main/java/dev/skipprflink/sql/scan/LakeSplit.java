package dev.skipprflink.sql.scan;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.job.batch.BatchCursor;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Column;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.flink.source.RowDataFileScanTaskReader;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Part of one Iceberg data file, less the rows that delete files name.
 *
 * @param hidden the file's rows that the log replaces or deletes, which are left out too
 */
record LakeSplit(Reader reader, FileScanTask task, long leastRows, Positions hidden)
    implements Split {
  /**
   * What all splits of a scan share.
   *
   * @param nameMapping for files without field ids, or null
   */
  record Reader(
      FileIO io,
      EncryptionManager encryption,
      Schema tableSchema,
      Schema readSchema,
      String nameMapping,
      List<FieldPath> fields)
      implements Serializable {}

  /** Runs a step that reads a data file, and words its failure. */
  static <T> T reading(String file, IcebergFailures.Step<T> step) {
    return attempt("read " + file, step);
  }

  private static <T> T attempt(String action, IcebergFailures.Step<T> step) {
    try {
      return IcebergFailures.attempt(action, step);
    } catch (SkipprException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new SkipprException(
          "Cannot " + action + ", which may be damaged: " + e.getMessage(), e);
    }
  }

  @Override
  public Cursor open() {
    return new Rows();
  }

  @Override
  public Optional<BatchCursor> openBatches(List<WantedColumn> columns) {
    return LakeBatches.open(this, columns);
  }

  private static RowData.FieldGetter getter(List<Column> steps, Types.StructType struct) {
    Types.NestedField field = struct.field(ReadSchema.name(steps.get(0)));
    int position = struct.fields().indexOf(field);
    if (steps.size() == 1) {
      RowData.FieldGetter stored =
          RowData.createFieldGetter(StoredValues.type(steps.get(0)), position);
      UnaryOperator<Object> widen = StoredValues.of(steps.get(0));
      return row -> StoredValues.asBytes(widen.apply(stored.getFieldOrNull(row)));
    }
    Types.StructType inner = field.type().asStructType();
    int arity = inner.fields().size();
    RowData.FieldGetter rest = getter(steps.subList(1, steps.size()), inner);
    return row -> row.isNullAt(position) ? null : rest.getFieldOrNull(row.getRow(position, arity));
  }

  private final class Rows implements Cursor {
    private final String action = "read " + task.file().location();
    private final RowData.FieldGetter[] getters =
        reader.fields().stream()
            .map(field -> getter(field.steps(), reader.readSchema().asStruct()))
            .toArray(RowData.FieldGetter[]::new);
    private final GenericRowData row = new GenericRowData(getters.length);
    private final BitSet skipped = hidden.unpack();
    private final int positionField = reader.readSchema().columns().size();
    private final CloseableIterator<RowData> stored = attempt(action, this::openFile);
    private final IcebergFailures.Step<RowData> advance =
        () -> stored.hasNext() ? stored.next() : null;

    @Override
    public RowData next() {
      RowData read = attempt(action, advance);
      while (read != null && isHidden(read)) {
        read = attempt(action, advance);
      }
      if (read == null) {
        return null;
      }
      for (int field = 0; field < getters.length; field++) {
        row.setField(field, getters[field].getFieldOrNull(read));
      }
      return row;
    }

    @Override
    public void close() {
      attempt(
          action,
          () -> {
            stored.close();
            return null;
          });
    }

    private boolean isHidden(RowData read) {
      return hidden.count() > 0 && skipped.get(Math.toIntExact(read.getLong(positionField)));
    }

    private CloseableIterator<RowData> openFile() {
      Schema schema =
          hidden.count() == 0
              ? reader.readSchema()
              : TypeUtil.join(reader.readSchema(), new Schema(MetadataColumns.ROW_POSITION));
      return new RowDataFileScanTaskReader(
              reader.tableSchema(), schema, reader.nameMapping(), true, List.of())
          .open(task, new SizedFiles(task, reader.io(), reader.encryption()));
    }
  }
}
