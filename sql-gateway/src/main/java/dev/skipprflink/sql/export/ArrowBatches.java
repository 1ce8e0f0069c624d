package dev.skipprflink.sql.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.sql.result.Cells;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Turns the rows of a result into Arrow batches. */
public final class ArrowBatches {
  private static final int BATCH_ROWS = 16_384;

  private final List<Types.NestedField> columns;

  /** A rough count, which keeps batches of large values small. */
  private long bytes;

  public ArrowBatches(List<String> header, List<LogicalType> types) {
    this(ExportSchema.of(header, types));
  }

  ArrowBatches(List<Types.NestedField> columns) {
    this.columns = columns;
  }

  public Schema schema() {
    return new Schema(fields(columns));
  }

  /** Replaces the batch's rows with the next ones, up to the first that takes it past the size. */
  public void fill(VectorSchemaRoot batch, Iterator<List<Object>> rows, int maxBytes) {
    fill(batch, rows, maxBytes, () -> true);
  }

  /** The same, but after its first row it ends as soon as {@code isReady} does not hold. */
  void fill(
      VectorSchemaRoot batch, Iterator<List<Object>> rows, int maxBytes, BooleanSupplier isReady) {
    batch.getFieldVectors().forEach(FieldVector::reset);
    bytes = 0;
    int count = 0;
    while (count < BATCH_ROWS
        && bytes < maxBytes
        && (count == 0 || isReady.getAsBoolean())
        && rows.hasNext()) {
      setAll(columns, batch.getFieldVectors(), count++, rows.next());
    }
    batch.setRowCount(count);
  }

  private void setAll(
      List<Types.NestedField> fields, List<FieldVector> vectors, int row, Collection<?> values) {
    int at = 0;
    for (Object value : values) {
      set(fields.get(at).type(), vectors.get(at), row, value);
      at++;
    }
  }

  private void set(Type type, FieldVector vector, int row, Object value) {
    bytes += Long.BYTES;
    if (value == null) {
      return;
    }
    switch (type.typeId()) {
      case BOOLEAN -> ((BitVector) vector).setSafe(row, (Boolean) value ? 1 : 0);
      case INTEGER -> ((IntVector) vector).setSafe(row, ((Number) value).intValue());
      case LONG -> ((BigIntVector) vector).setSafe(row, (Long) value);
      case FLOAT -> ((Float4Vector) vector).setSafe(row, (Float) value);
      case DOUBLE -> ((Float8Vector) vector).setSafe(row, (Double) value);
      case DECIMAL -> ((DecimalVector) vector).setSafe(row, (BigDecimal) value);
      case BINARY -> ((VarBinaryVector) vector).setSafe(row, counted((byte[]) value));
      case DATE -> ((DateDayVector) vector).setSafe(row, (int) ((LocalDate) value).toEpochDay());
      case TIME -> ((TimeMicroVector) vector).setSafe(row, ExportSchema.micros(value));
      case TIMESTAMP -> ((TimeStampVector) vector).setSafe(row, ExportSchema.micros(value));
      case STRUCT -> {
        ((StructVector) vector).setIndexDefined(row);
        setAll(
            type.asStructType().fields(),
            vector.getChildrenFromFields(),
            row,
            ((Map<?, ?>) value).values());
      }
      case LIST ->
          setList(type.asListType().elementType(), (ListVector) vector, row, (List<?>) value);
      case MAP -> setMap(type.asMapType(), (ListVector) vector, row, (Map<?, ?>) value);
      default -> ((VarCharVector) vector).setSafe(row, counted(Cells.text(value).getBytes(UTF_8)));
    }
  }

  private void setList(Type element, ListVector vector, int row, List<?> values) {
    int at = vector.startNewValue(row);
    for (Object value : values) {
      set(element, vector.getDataVector(), at++, value);
    }
    vector.endValue(row, values.size());
  }

  private void setMap(Types.MapType type, ListVector vector, int row, Map<?, ?> values) {
    StructVector entries = (StructVector) vector.getDataVector();
    int at = vector.startNewValue(row);
    for (List<Object> entry : ExportSchema.entries(values)) {
      entries.setIndexDefined(at);
      setAll(type.fields(), entries.getChildrenFromFields(), at++, entry);
    }
    vector.endValue(row, values.size());
  }

  private byte[] counted(byte[] value) {
    bytes += value.length;
    return value;
  }

  private static List<Field> fields(List<Types.NestedField> columns) {
    return columns.stream().map(ArrowBatches::field).toList();
  }

  private static Field field(Types.NestedField column) {
    Type type = column.type();
    List<Field> children = type.isNestedType() ? fields(type.asNestedType().fields()) : List.of();
    if (type.isMapType()) {
      children =
          List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), children));
    }
    return new Field(
        column.name(), new FieldType(column.isOptional(), arrowType(type), null), children);
  }

  private static ArrowType arrowType(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
      case LONG -> new ArrowType.Int(Long.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL ->
          new ArrowType.Decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale(), 128);
      case BINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP ->
          new ArrowType.Timestamp(
              TimeUnit.MICROSECOND,
              ((Types.TimestampType) type).shouldAdjustToUTC() ? "UTC" : null);
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case LIST -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      default -> ArrowType.Utf8.INSTANCE;
    };
  }
}
