package dev.skipprflink.sql.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Makes batches from plain values, and reads vectors as text. A record or an array is a list. */
final class Rows {
  private Rows() {}

  static RowBatch batch(List<Column> columns, List<List<Object>> rows) {
    VectorSchemaRoot root =
        VectorSchemaRoot.create(
            ArrowSchemas.toArrow(new TableSchema(columns, 0)), RowBatch.ALLOCATOR);
    root.allocateNew();
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; i < columns.size(); i++) {
        set(root.getVector(i), row, rows.get(row).get(i));
      }
    }
    root.setRowCount(rows.size());
    return new RowBatch("scans", root);
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static String text(FieldVector vector, int row) {
    if (vector.isNull(row)) {
      return "NULL";
    }
    if (vector instanceof StructVector record) {
      return record.getChildrenFromFields().stream()
          .map(field -> field.getName() + ": " + text(field, row))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (vector instanceof ListVector list) {
      return IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row))
          .mapToObj(i -> text(list.getDataVector(), i))
          .toList()
          .toString();
    }
    if (vector instanceof TimeStampVector times) {
      String instant = Instant.EPOCH.plus(times.get(row), ChronoUnit.MICROS).toString();
      return vector instanceof TimeStampMicroTZVector ? instant : instant.replace("Z", "");
    }
    if (vector instanceof DateDayVector days) {
      return LocalDate.ofEpochDay(days.get(row)).toString();
    }
    if (vector instanceof TimeMicroVector times) {
      return LocalTime.ofNanoOfDay(times.get(row) * 1000).toString();
    }
    return vector instanceof VarBinaryVector bytes
        ? HexFormat.of().formatHex(bytes.get(row))
        : vector.getObject(row).toString();
  }

  private static void set(FieldVector vector, int row, Object value) {
    if (value == null) {
      return;
    }
    String text = value.toString();
    switch (vector.getMinorType()) {
      case BIT -> ((BitVector) vector).setSafe(row, Boolean.parseBoolean(text) ? 1 : 0);
      case INT -> ((IntVector) vector).setSafe(row, Integer.parseInt(text));
      case BIGINT -> ((BigIntVector) vector).setSafe(row, Long.parseLong(text));
      case FLOAT4 -> ((Float4Vector) vector).setSafe(row, Float.parseFloat(text));
      case FLOAT8 -> ((Float8Vector) vector).setSafe(row, Double.parseDouble(text));
      case DECIMAL -> ((DecimalVector) vector).setSafe(row, new BigDecimal(text));
      case VARCHAR, VARBINARY ->
          ((BaseVariableWidthVector) vector).setSafe(row, text.getBytes(UTF_8));
      case DATEDAY ->
          ((DateDayVector) vector).setSafe(row, (int) LocalDate.parse(text).toEpochDay());
      case TIMEMICRO ->
          ((TimeMicroVector) vector).setSafe(row, LocalTime.parse(text).toNanoOfDay() / 1000);
      case STRUCT -> {
        ((StructVector) vector).setIndexDefined(row);
        Iterator<?> fields = ((List<?>) value).iterator();
        vector.getChildrenFromFields().forEach(field -> set(field, row, fields.next()));
      }
      case LIST -> {
        ListVector list = (ListVector) vector;
        int next = list.startNewValue(row);
        for (Object element : (List<?>) value) {
          set(list.getDataVector(), next++, element);
        }
        list.endValue(row, ((List<?>) value).size());
      }
      default -> {
        Instant time = Instant.parse(text);
        ((TimeStampVector) vector)
            .setSafe(row, time.getEpochSecond() * 1_000_000 + time.getNano() / 1000);
      }
    }
  }
}
