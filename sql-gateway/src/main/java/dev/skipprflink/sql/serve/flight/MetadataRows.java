package dev.skipprflink.sql.serve.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.RowBatch;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.Schema;

/** Sends the answer to a metadata call, in one of the schemas that Flight SQL fixes. */
final class MetadataRows {
  /** A row may hold a table's schema, and clients limit the size of a message. */
  private static final int BATCH_ROWS = 100;

  /** The members of SqlInfo's union, in its order. */
  private static final List<Class<?>> INFO_TYPES =
      List.of(String.class, Boolean.class, Long.class, Integer.class, List.class, Map.class);

  private MetadataRows() {}

  static void send(Schema schema, List<List<Object>> rows, ServerStreamListener client) {
    try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, RowBatch.ALLOCATOR)) {
      client.start(batch);
      for (int first = 0; first < rows.size(); first += BATCH_ROWS) {
        int count = Math.min(BATCH_ROWS, rows.size() - first);
        batch.allocateNew();
        for (int row = 0; row < count; row++) {
          for (int column = 0; column < schema.getFields().size(); column++) {
            set(batch.getVector(column), row, rows.get(first + row).get(column));
          }
        }
        batch.setRowCount(count);
        client.putNext();
      }
    }
    client.completed();
  }

  private static void set(ValueVector vector, int row, Object value) {
    if (value == null) {
      return;
    }
    if (vector instanceof DenseUnionVector union) {
      byte member = 0;
      while (!INFO_TYPES.get(member).isInstance(value)) {
        member++;
      }
      ValueVector values = union.getVectorByType(member);
      int offset = values.getValueCount();
      union.setTypeId(row, member);
      union.setOffset(row, offset);
      set(values, offset, value);
      values.setValueCount(offset + 1);
    } else if (vector instanceof ListVector list) {
      // The one map that is sent is empty.
      List<?> elements = value.equals(Map.of()) ? List.of() : (List<?>) value;
      int at = list.startNewValue(row);
      for (Object element : elements) {
        set(list.getDataVector(), at++, element);
      }
      list.endValue(row, elements.size());
    } else if (vector instanceof BaseIntVector numbers) {
      numbers.setWithPossibleTruncate(row, ((Number) value).longValue());
    } else if (vector instanceof BitVector bits) {
      bits.setSafe(row, (Boolean) value ? 1 : 0);
    } else {
      ((BaseVariableWidthVector) vector)
          .setSafe(row, value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
    }
  }
}
