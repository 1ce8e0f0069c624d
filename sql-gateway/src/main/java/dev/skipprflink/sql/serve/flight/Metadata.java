package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.export.ArrowBatches;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetDbSchemas;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetPrimaryKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTables;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows that say what the lake holds. A namespace is what SQL calls a schema. */
final class Metadata {
  static final String TABLE_TYPE = "TABLE";

  private static final Logger LOG = LoggerFactory.getLogger(Metadata.class);

  private final LakeTables lake;

  Metadata(LakeTables lake) {
    this.lake = lake;
  }

  List<List<Object>> schemas(CommandGetDbSchemas request) {
    return namespaces(
            !request.hasCatalog() || request.getCatalog().equals(LakeNames.CATALOG),
            like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern()))
        .stream()
        .map(namespace -> List.<Object>of(LakeNames.CATALOG, namespace.toString()))
        .toList();
  }

  List<List<Object>> tables(CommandGetTables request) {
    boolean wanted =
        (!request.hasCatalog() || request.getCatalog().equals(LakeNames.CATALOG))
            && (request.getTableTypesCount() == 0
                || request.getTableTypesList().contains(TABLE_TYPE));
    List<List<Object>> rows = new ArrayList<>();
    for (TableIdentifier table :
        tables(
            namespaces(
                wanted,
                like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern())),
            like(request.hasTableNameFilterPattern(), request.getTableNameFilterPattern()))) {
      rows.add(
          Arrays.asList(
              LakeNames.CATALOG,
              table.namespace().toString(),
              table.name(),
              TABLE_TYPE,
              request.getIncludeSchema() ? schema(table).serializeAsMessage() : null));
    }
    return rows;
  }

  List<List<Object>> primaryKeys(CommandGetPrimaryKeys request) {
    List<Namespace> namespaces =
        namespaces(
            !request.hasCatalog() || request.getCatalog().equals(LakeNames.CATALOG),
            name -> !request.hasDbSchema() || name.equals(request.getDbSchema()));
    List<List<Object>> rows = new ArrayList<>();
    for (TableIdentifier table : tables(namespaces, request.getTable()::equals)) {
      int place = 0;
      for (String column : lake.key(table)) {
        rows.add(
            Arrays.asList(
                LakeNames.CATALOG,
                table.namespace().toString(),
                table.name(),
                column,
                ++place,
                null));
      }
    }
    return rows;
  }

  private List<Namespace> namespaces(boolean any, Predicate<String> wanted) {
    return any
        ? lake.names().namespaces().values().stream()
            .filter(namespace -> wanted.test(namespace.toString()))
            .toList()
        : List.of();
  }

  private List<TableIdentifier> tables(List<Namespace> namespaces, Predicate<String> wanted) {
    return namespaces.stream()
        .flatMap(
            namespace ->
                lake.names().tables(namespace).stream()
                    .filter(wanted)
                    .map(table -> TableIdentifier.of(namespace, table)))
        .toList();
  }

  /** One table that cannot be read must not hide the others. A query of it gets the reason. */
  private Schema schema(TableIdentifier table) {
    List<Column> columns;
    try {
      columns = lake.columns(table);
    } catch (RuntimeException e) {
      LOG.warn("{} is listed without its columns. {}", table, e.getMessage());
      return new Schema(List.of());
    }
    List<LogicalType> types =
        columns.stream().map(column -> FlinkTypes.of(column).getLogicalType()).toList();
    List<Field> fields =
        new ArrowBatches(columns.stream().map(Column::name).toList(), types).schema().getFields();
    List<Field> described = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      FlightSqlColumnMetadata about =
          new FlightSqlColumnMetadata.Builder()
              .catalogName(LakeNames.CATALOG)
              .schemaName(table.namespace().toString())
              .tableName(table.name())
              .typeName(types.get(i).asSummaryString().split("[(<]", 2)[0])
              .isAutoIncrement(false)
              .isReadOnly(true)
              .build();
      described.add(
          new Field(
              field.getName(),
              new FieldType(true, field.getType(), null, about.getMetadataMap()),
              field.getChildren()));
    }
    return new Schema(described);
  }

  private static Predicate<String> like(boolean given, String pattern) {
    return new LikePattern(given ? pattern : "%");
  }
}
