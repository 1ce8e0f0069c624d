package dev.skipprflink.sql.engine;

import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.Reads;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.flink.configuration.Configuration;

/** Flink's plan for a query, and then a line for each of its scans on how much that reads. */
final class Explanation {
  private Explanation() {}

  static String of(FlinkQuery query, Map<TableName, PinnedTable> tables, Configuration settings) {
    List<String> reads = new ArrayList<>();
    Map<TableName, ScannedTable> watched = new HashMap<>();
    tables.forEach(
        (name, table) -> {
          BiFunction<Scan, TableSchema, List<Split>> plan =
              (scan, used) -> {
                List<Split> splits = scan.plan(table, used);
                reads.add(name + ": " + Reads.describe(table, splits));
                return splits;
              };
          watched.put(name, new ScannedTable(table.schema(), plan, true));
        });
    String plan = new QueryPlan(query, watched, settings).explain();
    return plan.stripTrailing() + "\n\n== Reads ==\n" + String.join("\n", reads);
  }
}
