package dev.skipprflink.connector.iceberg;

import dev.skipprflink.connector.iceberg.sort.BatchColumn;
import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;

/**
 * A column that exists only in the Iceberg table, because a partition needs a source.
 *
 * @param field its id in the table
 */
record DerivedColumn(int field, WantedLayout.Partition partition) {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Its id is negative, so it is none of the log's. */
  Column column() {
    return Column.of(-field, "derived " + field, partition.type());
  }

  /** An empty vector for {@link #fill}, which the caller closes. */
  FieldVector newVector() {
    return ArrowSchemas.toArrow(new TableSchema(List.of(column()), 0))
        .getFields()
        .get(0)
        .createVector(RowBatch.ALLOCATOR);
  }

  void fill(FieldVector vector, VectorSchemaRoot batch) {
    List<BatchColumn> sources =
        partition.columns().stream()
            .map(path -> new BatchColumn(path, batch.getFieldVectors()))
            .toList();
    int rows = batch.getRowCount();
    vector.setInitialCapacity(rows);
    vector.allocateNew();
    if (partition.isTime()) {
      fillTimes((TimeStampVector) vector, sources, rows);
    } else {
      fillAllowed(vector, sources.get(0), rows);
    }
    vector.setValueCount(rows);
  }

  /** A date counts from midnight, and a time with no zone as UTC. */
  private static void fillTimes(TimeStampVector vector, List<BatchColumn> sources, int rows) {
    for (int row = 0; row < rows; row++) {
      for (BatchColumn source : sources) {
        Object time = source.value(row);
        if (time != null) {
          vector.setSafe(row, time instanceof Integer day ? day * MICROS_PER_DAY : (Long) time);
          break;
        }
      }
    }
  }

  private void fillAllowed(FieldVector vector, BatchColumn source, int rows) {
    Type type = IcebergTypes.type(column(), Column::id);
    for (int row = 0; row < rows; row++) {
      Object value = source.value(row);
      if (value != null
          && partition.allowed().contains(Transforms.identity().toHumanString(type, value))) {
        vector.copyFromSafe(row, row, source.vector());
      }
    }
  }
}
