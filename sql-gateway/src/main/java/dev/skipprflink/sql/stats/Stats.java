package dev.skipprflink.sql.stats;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.StatementTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.flink.table.data.RowData;

/**
 * Answers SHOW STATS in one pass over the rows that a SELECT would see. Stored statistics would not
 * do: they count deleted rows, and cut text short. It needs no planner, and so takes any width.
 */
public final class Stats {
  private Stats() {}

  /** The document for one namespace, or for all but the deadletters. */
  public static Map<String, Object> of(
      StatementTables tables,
      String pipeline,
      Optional<String> namespace,
      BooleanSupplier cancelled) {
    List<TableName> names =
        namespace.isPresent()
            ? List.of(tables.resolve(List.of(pipeline, namespace.get())))
            : tables.rowTables(pipeline);
    if (names.isEmpty()) {
      names = List.of(tables.resolve(List.of(pipeline))); // It says what is missing.
    }
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("pipeline", names.get(0).pipeline());
    document.put("namespaces", names.stream().map(name -> of(name, tables, cancelled)).toList());
    return document;
  }

  private static Map<String, Object> of(
      TableName name, StatementTables tables, BooleanSupplier cancelled) {
    PinnedTable table = tables.pin(name);
    TableSchema schema = table.schema();
    FieldStats.Fields columns = new FieldStats.Fields("", schema.columns());
    long rows = 0;
    try (Split.Cursor cursor = new SplitsCursor(Scan.everything(schema).plan(table, schema))) {
      for (RowData row = cursor.next(); row != null; row = cursor.next(), rows++) {
        if (cancelled.getAsBoolean()) {
          throw new SkipprException("The query was cancelled.");
        }
        columns.add(row);
      }
    }
    List<Map<String, Object>> fields = new ArrayList<>();
    columns.stats().forEach(field -> field.report(fields));
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("name", name.namespace());
    figures.put("rows", rows);
    figures.put("fields", fields);
    return figures;
  }
}
