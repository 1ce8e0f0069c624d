package dev.skipprflink.connector.iceberg.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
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
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/** Turns Iceberg's generic records into Arrow batches, whose ids differ from Iceberg's. */
public final class Batches {
  private static final int ID_OFFSET = 100_000;

  private Batches() {}

  public static Map<Integer, Integer> columnIds(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).keySet().stream()
        .collect(Collectors.toMap(id -> id, id -> id + ID_OFFSET));
  }

  /** Below a null record or array, the vectors hold an earlier row's values and not nulls. */
  public static VectorSchemaRoot of(Schema schema, List<Record> rows, BufferAllocator allocator) {
    TableSchema table = new TableSchema(columns(schema.columns()), 2 * ID_OFFSET);
    VectorSchemaRoot batch = VectorSchemaRoot.create(ArrowSchemas.toArrow(table), allocator);
    for (int field = 0; field < schema.columns().size(); field++) {
      fill(batch.getVector(field), fieldValues(rows, field));
    }
    batch.setRowCount(rows.size());
    return batch;
  }

  /** A value of an older type as it reads under a newer one. */
  public static Object widen(Object value, Type type) {
    if (value instanceof Record older) {
      Record record = GenericRecord.create(type.asStructType());
      for (Types.NestedField field : type.asStructType().fields()) {
        record.setField(field.name(), widen(older.getField(field.name()), field.type()));
      }
      return record;
    } else if (value instanceof List<?> elements) {
      return elements.stream()
          .map(element -> widen(element, type.asListType().elementType()))
          .toList();
    }
    return value;
  }

  static List<Column> columns(List<Types.NestedField> fields) {
    List<Column> columns = new ArrayList<>();
    for (Types.NestedField field : fields) {
      Type type = field.type();
      ColumnType columnType =
          type.isPrimitiveType()
              ? ColumnType.parse(type.toString().replace(" ", ""))
              : type.isListType() ? ColumnType.ARRAY : ColumnType.RECORD;
      List<Column> children =
          type.isPrimitiveType() ? List.of() : columns(type.asNestedType().fields());
      columns.add(
          new Column(
              field.fieldId() + ID_OFFSET, field.name(), field.name(), columnType, children));
    }
    return columns;
  }

  private static List<Object> fieldValues(List<?> records, int field) {
    return records.stream()
        .map(record -> record == null ? null : ((Record) record).get(field))
        .toList();
  }

  private static void fill(FieldVector vector, List<Object> values) {
    vector.allocateNew();
    if (vector instanceof StructVector record) {
      List<FieldVector> children = record.getChildrenFromFields();
      for (int field = 0; field < children.size(); field++) {
        fill(children.get(field), fieldValues(withStaleValues(values), field));
      }
      IntStream.range(0, values.size())
          .filter(i -> values.get(i) != null)
          .forEach(record::setIndexDefined);
    } else if (vector instanceof ListVector array) {
      fillArrays(array, values);
    } else {
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) != null) {
          set(vector, i, values.get(i));
        }
      }
    }
    vector.setValueCount(values.size());
  }

  private static void fillArrays(ListVector array, List<Object> values) {
    List<Object> elements = new ArrayList<>();
    List<Object> stale = withStaleValues(values);
    for (int i = 0; i < values.size(); i++) {
      List<?> list = stale.get(i) == null ? List.of() : (List<?>) stale.get(i);
      array.startNewValue(i);
      array.endValue(i, list.size());
      elements.addAll(list);
      if (values.get(i) == null) {
        BitVectorHelper.unsetBit(array.getValidityBuffer(), i);
      }
    }
    fill(array.getDataVector(), elements);
  }

  private static List<Object> withStaleValues(List<Object> values) {
    List<Object> stale = new ArrayList<>(values);
    for (int i = 1; i < stale.size(); i++) {
      if (stale.get(i) == null) {
        stale.set(i, values.get(i - 1));
      }
    }
    return stale;
  }

  private static void set(FieldVector vector, int index, Object value) {
    if (value instanceof Boolean flag) {
      ((BitVector) vector).setSafe(index, flag ? 1 : 0);
    } else if (value instanceof Long number) {
      ((BigIntVector) vector).setSafe(index, number);
    } else if (value instanceof Integer number) {
      ((IntVector) vector).setSafe(index, number);
    } else if (value instanceof Float number) {
      ((Float4Vector) vector).setSafe(index, number);
    } else if (value instanceof ByteBuffer bytes) {
      ((VarBinaryVector) vector).setSafe(index, ByteBuffers.toByteArray(bytes));
    } else if (value instanceof LocalTime time) {
      ((TimeMicroVector) vector).setSafe(index, DateTimeUtil.microsFromTime(time));
    } else if (value instanceof Double number) {
      ((Float8Vector) vector).setSafe(index, number);
    } else if (value instanceof BigDecimal number) {
      ((DecimalVector) vector).setSafe(index, number);
    } else if (value instanceof LocalDate date) {
      ((DateDayVector) vector).setSafe(index, DateTimeUtil.daysFromDate(date));
    } else if (value instanceof LocalDateTime time) {
      ((TimeStampVector) vector).setSafe(index, DateTimeUtil.microsFromTimestamp(time));
    } else if (value instanceof OffsetDateTime time) {
      ((TimeStampVector) vector).setSafe(index, DateTimeUtil.microsFromTimestamptz(time));
    } else {
      ((VarCharVector) vector).setSafe(index, ((String) value).getBytes(UTF_8));
    }
  }
}
