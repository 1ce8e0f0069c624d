package dev.skipprflink.connector.iceberg;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts between our column types and Iceberg's. */
final class IcebergTypes {
  private IcebergTypes() {}

  static List<Types.NestedField> fields(List<Column> columns, ToIntFunction<Column> fieldId) {
    return columns.stream()
        .map(
            column ->
                Types.NestedField.optional(
                    fieldId.applyAsInt(column), column.name(), type(column, fieldId)))
        .toList();
  }

  static Type type(Column column, ToIntFunction<Column> fieldId) {
    return switch (column.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case FLOAT -> Types.FloatType.get();
      case LONG -> Types.LongType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(column.type().precision(), column.type().scale());
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case TIME -> Types.TimeType.get();
      case DATE -> Types.DateType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case RECORD -> Types.StructType.of(fields(column.children(), fieldId));
      case ARRAY ->
          Types.ListType.ofOptional(
              fieldId.applyAsInt(column.element()), type(column.element(), fieldId));
    };
  }

  /** Nothing for a type that we have no counterpart of. */
  static Optional<ColumnType> columnType(Type type) {
    return Optional.ofNullable(
        switch (type.typeId()) {
          case BOOLEAN -> ColumnType.BOOLEAN;
          case INTEGER -> ColumnType.INT;
          case FLOAT -> ColumnType.FLOAT;
          case LONG -> ColumnType.LONG;
          case DOUBLE -> ColumnType.DOUBLE;
          case DECIMAL ->
              ColumnType.decimal(
                  ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
          case STRING -> ColumnType.STRING;
          case BINARY -> ColumnType.BINARY;
          case TIME -> ColumnType.TIME;
          case DATE -> ColumnType.DATE;
          case TIMESTAMP ->
              ((Types.TimestampType) type).shouldAdjustToUTC()
                  ? ColumnType.TIMESTAMPTZ
                  : ColumnType.TIMESTAMP;
          case STRUCT -> ColumnType.RECORD;
          case LIST -> ColumnType.ARRAY;
          default -> null;
        });
  }

  /** The fields of a struct, the element of a list, or none. */
  static List<Types.NestedField> children(Type type) {
    return type.isNestedType() ? type.asNestedType().fields() : List.of();
  }
}
