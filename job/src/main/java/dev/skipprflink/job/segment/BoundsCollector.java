package dev.skipprflink.job.segment;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.Types.MinorType;

/** Gathers the bounds of one slice from its batches, whose columns may differ. */
final class BoundsCollector {
  /** As many as Iceberg keeps bounds of by default. */
  static final int MAX_COLUMNS = 100;

  private final Map<Integer, Tracked> columns = new LinkedHashMap<>();
  private boolean complete = true;
  private int batches;

  private static final class Tracked {
    final ColumnType.Kind kind;
    final Extremes extremes = new Extremes();
    int batchesWithoutNulls;
    boolean values;
    boolean otherKinds;

    Tracked(ColumnType.Kind kind) {
      this.kind = kind;
    }
  }

  void add(RowBatch batch) {
    if (batch.rowCount() > 0) {
      batches++;
      add(batch.vectors().getFieldVectors(), batch.rowCount(), false);
    }
  }

  SliceBounds bounds() {
    return new SliceBounds(
        complete,
        columns.entrySet().stream().map(each -> bounds(each.getKey(), each.getValue())).toList());
  }

  private ColumnBounds bounds(int id, Tracked column) {
    Extremes.Texts found =
        column.otherKinds ? Extremes.Texts.UNKNOWN : column.extremes.texts(column.kind);
    return new ColumnBounds(
        id,
        column.kind,
        column.batchesWithoutNulls < batches,
        column.values,
        found.min(),
        found.max(),
        found.cut());
  }

  /** A field of a null record is null, whatever its own vector says. */
  private void add(List<FieldVector> vectors, int rows, boolean inNullRecords) {
    for (FieldVector vector : vectors) {
      MinorType type = vector.getMinorType();
      if (type == MinorType.STRUCT) {
        add(vector.getChildrenFromFields(), rows, inNullRecords || vector.getNullCount() > 0);
      } else if (type != MinorType.LIST && type != MinorType.TINYINT) { // The kind of change.
        add(vector, kindOf(type), rows, inNullRecords);
      }
    }
  }

  private void add(FieldVector vector, ColumnType.Kind kind, int rows, boolean inNullRecords) {
    int id = ArrowSchemas.idOf(vector.getField());
    if (columns.size() == MAX_COLUMNS && !columns.containsKey(id)) {
      complete = false;
      return;
    }
    Tracked column = columns.computeIfAbsent(id, unused -> new Tracked(kind));
    int values = column.extremes.add(vector, rows);
    column.otherKinds |= column.kind != kind;
    column.values |= values > 0;
    if (values == rows && !inNullRecords) {
      column.batchesWithoutNulls++;
    }
  }

  private static ColumnType.Kind kindOf(MinorType type) {
    return switch (type) {
      case BIT -> ColumnType.Kind.BOOLEAN;
      case INT, BIGINT -> ColumnType.Kind.LONG;
      case FLOAT4, FLOAT8 -> ColumnType.Kind.DOUBLE;
      case DECIMAL -> ColumnType.Kind.DECIMAL;
      case VARCHAR -> ColumnType.Kind.STRING;
      case DATEDAY -> ColumnType.Kind.DATE;
      case TIMEMICRO -> ColumnType.Kind.TIME;
      case TIMESTAMPMICRO -> ColumnType.Kind.TIMESTAMP;
      case TIMESTAMPMICROTZ -> ColumnType.Kind.TIMESTAMPTZ;
      default -> ColumnType.Kind.BINARY;
    };
  }
}
