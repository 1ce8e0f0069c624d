package dev.skipprflink.job.batch;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The Arrow form of a table's schema. Every field carries its column id, and readers find a vector
 * by that id alone: a batch may be older than the schema, and lack some of its columns.
 */
public final class ArrowSchemas {
  private static final String ID_KEY = "PARQUET:field_id";

  private ArrowSchemas() {}

  public static Schema toArrow(TableSchema schema) {
    return new Schema(toArrow(schema.columns()));
  }

  private static List<Field> toArrow(List<Column> columns) {
    List<Field> fields = new ArrayList<>(columns.size());
    for (Column column : columns) {
      FieldType type = new FieldType(true, arrowType(column.type()), null, metadataOf(column.id()));
      fields.add(new Field(column.name(), type, toArrow(column.children())));
    }
    return fields;
  }

  public static int idOf(Field field) {
    return Integer.parseInt(field.getMetadata().get(ID_KEY));
  }

  static Map<String, String> metadataOf(int id) {
    return Map.of(ID_KEY, Integer.toString(id));
  }

  /** The given vectors (not their children) by column id. */
  public static Map<Integer, FieldVector> byId(List<FieldVector> vectors) {
    Map<Integer, FieldVector> byId = new HashMap<>();
    for (FieldVector vector : vectors) {
      byId.put(idOf(vector.getField()), vector);
    }
    return byId;
  }

  private static ArrowType arrowType(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INT -> new ArrowType.Int(32, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case LONG -> new ArrowType.Int(64, true);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case STRING -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case RECORD -> ArrowType.Struct.INSTANCE;
      case ARRAY -> ArrowType.List.INSTANCE;
    };
  }
}
