package dev.skipprflink.sql;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Managed;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.sql.dialect.StatementForm;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.table.StatementTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The statements that say what there is. They need no planner and no cluster. */
final class Listings {
  private Listings() {}

  static QueryResult docs() {
    return QueryResult.of(
        List.of("statement", "syntax", "description"),
        StatementForm.all().stream()
            .map(form -> List.<Object>of(form.words(), form.syntax(), form.effect()))
            .toList());
  }

  static QueryResult tables(StatementTables tables, List<String> pipelines) {
    List<List<Object>> rows = new ArrayList<>();
    for (String pipeline : pipelines) {
      tables.all(pipeline).forEach(name -> rows.add(List.of(name.pipeline(), name.namespace())));
    }
    return QueryResult.of(List.of("pipeline", "namespace"), rows);
  }

  static QueryResult describe(StatementTables tables, List<String> typed) {
    TableName name = tables.resolve(typed);
    List<List<Object>> rows = new ArrayList<>();
    describe(tables.pin(name).schema().columns(), "", tables.key(name), rows);
    return QueryResult.of(List.of("name", "type", "nullable", "key"), rows);
  }

  private static void describe(
      List<Column> columns, String prefix, List<Integer> key, List<List<Object>> rows) {
    for (Column column : columns) {
      String path = prefix + TableName.typed(column.name());
      boolean isRecord = column.kind() == ColumnType.Kind.RECORD;
      boolean isKey = key.contains(column.id());
      rows.add(
          List.of(
              path,
              isRecord ? "ROW" : FlinkTypes.of(column).getLogicalType().asSummaryString(),
              !column.required() && !isKey,
              isKey));
      if (isRecord) {
        describe(column.children(), path + ".", key, rows);
      }
    }
  }

  static QueryResult pipeline(Pipeline pipeline) {
    LogState state = Managed.logOf(pipeline).state();
    List<Object> namespaces = new ArrayList<>();
    for (String table : state.tableNames()) {
      if (!TableNames.isDeadletters(table) && !state.table(table).schema().wasForgotten()) {
        Map<String, Object> namespace = new LinkedHashMap<>(Map.of("name", table));
        namespace.put("enabled", !state.isDisabled());
        namespace.put("fields", fields(state.table(table).schema().columns()));
        namespaces.add(namespace);
      }
    }

    Map<String, Object> offsets = new LinkedHashMap<>();
    state.positions().forEach((key, position) -> offsets.put(key, position.end()));
    Map<String, Object> document = new LinkedHashMap<>(Map.of("pipeline", pipeline.name()));
    document.put("status", state.isDisabled() ? "disabled" : "active");
    document.put("namespaces", namespaces);
    document.put("offsets", offsets);
    document.put("metadata_location", pipeline.log().describe());
    return QueryResult.ofDocument(document);
  }

  private static List<Map<String, Object>> fields(List<Column> columns) {
    List<Map<String, Object>> fields = new ArrayList<>();
    for (Column column : columns) {
      String type = column.type().toString();
      Map<String, Object> field = new LinkedHashMap<>(Map.of("name", column.name()));
      field.put("type", type.substring(0, 1).toUpperCase(Locale.ROOT) + type.substring(1));
      field.put("nullable", !column.required());
      if (!column.children().isEmpty()) {
        field.put("fields", fields(column.children()));
      }
      fields.add(field);
    }
    return fields;
  }
}
