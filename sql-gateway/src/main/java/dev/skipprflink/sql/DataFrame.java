package dev.skipprflink.sql;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.export.ResultBatches;
import dev.skipprflink.sql.frame.TableBatches;
import dev.skipprflink.sql.result.JavaValues;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.StatementTables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Reads whole tables, oldest rows first. That needs no planner and no cluster. */
final class DataFrame {
  /** One table's rows, and where each of its columns is in the header. */
  private record TableRows(
      Split.Cursor cursor, Function<RowData, List<Object>> values, List<Integer> positions) {}

  private final List<String> header = new ArrayList<>();
  private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Deque<TableRows> unread = new ArrayDeque<>();

  private DataFrame() {}

  static QueryResult read(
      StatementTables tables, Optional<String> pipeline, Optional<String> namespace) {
    DataFrame frame = new DataFrame();
    names(tables, pipeline, namespace).forEach(name -> frame.add(tables.pin(name)));
    QueryResult result =
        new QueryResult(
            frame.header,
            QueryResult.walPinOf(tables),
            frame::next,
            () -> {
              try (tables) {
                frame.unread.forEach(table -> table.cursor().close());
              }
            });
    boolean hasRows = false;
    try {
      hasRows = result.rows().hasNext();
      return hasRows ? result : QueryResult.of(List.of(), List.of());
    } finally {
      if (!hasRows) {
        result.close();
      }
    }
  }

  static ResultBatches batches(
      StatementTables tables, Optional<String> pipeline, Optional<String> namespace) {
    return new TableBatches(
        names(tables, pipeline, namespace).stream().map(tables::pin).toList(), tables::close);
  }

  private static List<TableName> names(
      StatementTables tables, Optional<String> pipeline, Optional<String> namespace) {
    if (namespace.isEmpty()) {
      return tables.rowTables(
          pipeline.orElseThrow(
              () ->
                  new SkipprException(
                      "df() requires a pipeline when listing all namespaces. Pass --pipeline.")));
    }
    List<String> parts = List.of(namespace.get().split("\\.", -1));
    if (parts.size() > 2 || parts.contains("")) {
      throw new SkipprException(
          "df name must be namespace or pipeline.namespace, not '" + namespace.get() + "'.");
    }
    if (parts.size() == 1 && pipeline.isEmpty()) {
      throw new SkipprException(
          "df(\"namespace\") requires Session.pipeline. Pass --pipeline, or name the table as pipeline.namespace.");
    }
    return List.of(
        parts.size() == 2
            ? tables.name(parts.get(0), parts.get(1))
            : tables.name(pipeline.get(), parts.get(0)));
  }

  private void add(PinnedTable table) {
    TableSchema schema = table.schema();
    unread.add(
        new TableRows(
            new SplitsCursor(Scan.everything(schema).plan(table, schema)),
            JavaValues.row((RowType) FlinkTypes.row(schema.columns()).getLogicalType()),
            schema.columns().stream().map(column -> position(column.name())).toList()));
  }

  private int position(String column) {
    if (positions.putIfAbsent(column, header.size()) == null) {
      header.add(column);
    }
    return positions.get(column);
  }

  private List<Object> next() {
    for (; !unread.isEmpty(); unread.remove()) {
      TableRows table = unread.element();
      RowData row = table.cursor().next();
      if (row != null) {
        List<Object> values = table.values().apply(row);
        Object[] cells = new Object[header.size()];
        for (int i = 0; i < values.size(); i++) {
          cells[table.positions().get(i)] = values.get(i);
        }
        return Arrays.asList(cells);
      }
    }
    return null;
  }
}
