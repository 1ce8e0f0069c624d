package dev.skipprflink.sql.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/** Reads the rows that a sink gives back into Flink's internal values. */
record JsonRows(List<Column> columns) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  RowData parse(String json) {
    GenericRowData row = new GenericRowData(columns.size());
    int field = 0;
    try (JsonParser in = JSON.createParser(json)) {
      for (in.nextToken(); field < columns.size(); field++) {
        in.nextToken();
        row.setField(field, value(columns.get(field), in));
      }
      return row;
    } catch (IOException | DateTimeException | IllegalArgumentException e) {
      throw new SkipprException(
          "The sink has a value in the column '"
              + columns.get(field).name()
              + "' that cannot be read back as "
              + columns.get(field).describeType()
              + ".",
          e);
    }
  }

  private static Object value(Column column, JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    JsonToken start =
        column.kind() == ColumnType.Kind.RECORD ? JsonToken.START_OBJECT : JsonToken.START_ARRAY;
    if (column.children().isEmpty()
        ? in.currentToken().isStructStart()
        : in.currentToken() != start) {
      throw new IllegalArgumentException("another shape");
    }
    String text = in.getText();
    return switch (column.kind()) {
      case BOOLEAN -> in.getBooleanValue();
      case INT -> in.getIntValue();
      case LONG -> in.getLongValue();
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL ->
          DecimalData.fromBigDecimal(
              new BigDecimal(text), column.type().precision(), column.type().scale());
      case STRING -> StringData.fromString(text);
      case BINARY -> Base64.getDecoder().decode(text);
      case DATE -> (int) LocalDate.parse(text).toEpochDay();
      case TIME -> (int) (LocalTime.parse(text).toNanoOfDay() / 1_000_000);
      case TIMESTAMP -> TimestampData.fromLocalDateTime(LocalDateTime.parse(text));
      case TIMESTAMPTZ -> TimestampData.fromInstant(OffsetDateTime.parse(text).toInstant());
      case RECORD -> record(column.children(), in);
      case ARRAY -> array(column.element(), in);
    };
  }

  private static RowData record(List<Column> fields, JsonParser in) throws IOException {
    List<String> names = fields.stream().map(Column::name).toList();
    GenericRowData record = new GenericRowData(fields.size());
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      int field = names.indexOf(name);
      in.nextToken();
      if (field < 0) {
        in.skipChildren();
      } else {
        record.setField(field, value(fields.get(field), in));
      }
    }
    return record;
  }

  private static GenericArrayData array(Column element, JsonParser in) throws IOException {
    List<Object> elements = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      elements.add(value(element, in));
    }
    return new GenericArrayData(elements.toArray());
  }
}
