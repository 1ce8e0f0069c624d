package dev.skipprflink.job.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.skipprflink.job.schema.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * Writes a batch's values as JSON. A record leaves out its null fields. Times are ISO 8601, binary
 * values are Base64, and NaN and the infinities are text.
 */
public final class JsonValues {
  /** Writes one column's value in a row. */
  public interface Writer {
    void write(int row, JsonGenerator json) throws IOException;
  }

  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .enable(
              StreamWriteFeature.USE_FAST_DOUBLE_WRITER,
              StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .rootValueSeparator((SerializableString) null)
          .build();

  private JsonValues() {}

  /** It puts nothing between values. */
  public static JsonGenerator generator(OutputStream out) throws IOException {
    return JSON.createGenerator(out);
  }

  /** For whole rows, or for a record whose fields have these vectors. */
  public static Writer ofFields(List<Column> columns, List<FieldVector> vectors) {
    Map<Integer, FieldVector> byId = ArrowSchemas.byId(vectors);
    List<Column> held = columns.stream().filter(column -> byId.containsKey(column.id())).toList();
    FieldVector[] fields =
        held.stream().map(column -> byId.get(column.id())).toArray(FieldVector[]::new);
    SerializedString[] names =
        held.stream()
            .map(column -> new SerializedString(column.name()))
            .toArray(SerializedString[]::new);
    Writer[] values =
        held.stream().map(column -> of(column, byId.get(column.id()))).toArray(Writer[]::new);
    return (row, json) -> {
      json.writeStartObject();
      for (int field = 0; field < fields.length; field++) {
        if (!fields[field].isNull(row)) {
          json.writeFieldName(names[field]);
          values[field].write(row, json);
        }
      }
      json.writeEndObject();
    };
  }

  /** For the rows in which the column is not null. */
  public static Writer of(Column column, FieldVector vector) {
    return switch (column.kind()) {
      case RECORD -> ofFields(column.children(), vector.getChildrenFromFields());
      case ARRAY -> array(column.element(), (ListVector) vector);
      case STRING ->
          (row, json) -> {
            byte[] text = ((VarCharVector) vector).get(row);
            json.writeUTF8String(text, 0, text.length);
          };
      default -> {
        IntFunction<Object> values = BatchValues.of(List.of(column), Map.of(column.id(), vector));
        yield (row, json) -> scalar(values.apply(row), json);
      }
    };
  }

  private static Writer array(Column element, ListVector list) {
    FieldVector elements = list.getDataVector();
    Writer value = of(element, elements);
    return (row, json) -> {
      json.writeStartArray();
      for (int at = list.getElementStartIndex(row); at < list.getElementEndIndex(row); at++) {
        if (elements.isNull(at)) {
          json.writeNull();
        } else {
          value.write(at, json);
        }
      }
      json.writeEndArray();
    };
  }

  private static void scalar(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      json.writeObject(value);
    } else if (value instanceof LocalDateTime time) {
      json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof LocalTime time) {
      json.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else {
      json.writeString(value.toString());
    }
  }
}
