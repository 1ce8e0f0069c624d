package dev.skipprflink.connector.iceberg.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.schema.Column;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;

/** A batch's values of one scalar column, which may lie inside records or be absent altogether. */
public final class BatchColumn {
  /** The records that lead to the column, and then the column; none if the batch lacks it. */
  private final FieldVector[] path;

  public BatchColumn(List<Column> columns, List<FieldVector> batch) {
    List<FieldVector> found = new ArrayList<>();
    List<FieldVector> level = batch;
    for (Column column : columns) {
      FieldVector vector = ArrowSchemas.byId(level).get(column.id());
      if (vector == null) {
        found.clear();
        break;
      }
      found.add(vector);
      level = vector.getChildrenFromFields();
    }
    path = found.toArray(FieldVector[]::new);
  }

  public boolean isNull(int row) {
    for (FieldVector vector : path) {
      if (vector.isNull(row)) {
        return true;
      }
    }
    return path.length == 0;
  }

  /** Only if some row is not null. */
  public FieldVector vector() {
    return path[path.length - 1];
  }

  /** The value as Iceberg's transforms take it, or null. */
  public Object value(int row) {
    if (isNull(row)) {
      return null;
    }
    FieldVector vector = vector();
    if (vector instanceof VarCharVector text) {
      return new String(text.get(row), UTF_8);
    } else if (vector instanceof TimeStampVector times) {
      return times.get(row);
    } else if (vector instanceof DateDayVector dates) {
      return dates.get(row);
    } else if (vector instanceof TimeMicroVector times) {
      return times.get(row);
    } else if (vector instanceof VarBinaryVector bytes) {
      return ByteBuffer.wrap(bytes.get(row));
    }
    return vector.getObject(row);
  }
}
