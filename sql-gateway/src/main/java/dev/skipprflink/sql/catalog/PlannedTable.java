package dev.skipprflink.sql.catalog;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.engine.UnionTableSource;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.PortableSplits;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.PinnedTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a plan knows of a table. Its job may start much later, in another process.
 *
 * @param head the number of the log's last entry
 */
record PlannedTable(Pipeline pipeline, String namespace, TableSchema schema, long head)
    implements Serializable {

  static PlannedTable of(Pipeline pipeline, Log log, String namespace) {
    try (PinnedTable table = PinnedTable.open(pipeline, log, namespace)) {
      return new PlannedTable(
          pipeline,
          namespace,
          UnionTableSource.scannable(table.schema()),
          log.state().head().number());
    }
  }

  static SkipprException changed(String table) {
    return new SkipprException(
        "The columns of " + table + " have changed since the query was planned. Run it again.");
  }

  /** The table as it stands now. To a process that cannot see the log it would look smaller. */
  PinnedTable pin() {
    Log log = Log.open(pipeline.log());
    if (log.state().head().number() < head) {
      throw new SkipprException(
          "The job cannot find the log that "
              + name()
              + " was planned with, in "
              + pipeline.log().describe()
              + ". The JobManager and every TaskManager must see the same log and tables as the SQL session: keep them on S3, or in folders that all of them mount.");
    }
    return PinnedTable.open(pipeline, log, namespace);
  }

  /** The splits of a scan. Columns that it does not read may have changed in any way. */
  List<Split> splits(Scan scan, PinnedTable now) {
    TableSchema current = UnionTableSource.scannable(now.schema());
    List<Column> kept = unchanged(schema.columns(), current.columns());
    for (FieldPath field : scan.fields()) {
      if (!holds(kept, field.steps())) {
        throw changed(name());
      }
    }
    return PortableSplits.plan(scan, now, current.with(kept));
  }

  private String name() {
    return new TableName(pipeline.name(), namespace).toString();
  }

  /** The planned columns and fields that are as they were, whatever fields were added. */
  private static List<Column> unchanged(List<Column> planned, List<Column> current) {
    Map<Integer, Column> byId = current.stream().collect(Collectors.toMap(Column::id, now -> now));
    List<Column> kept = new ArrayList<>();
    for (Column column : planned) {
      Column now = byId.get(column.id());
      if (now != null
          && now.type().equals(column.type())
          && now.withChildren(column.children()).equals(column)) {
        List<Column> fields = unchanged(column.children(), now.children());
        if (column.kind() == ColumnType.Kind.RECORD
            ? !fields.isEmpty()
            : fields.equals(column.children())) {
          kept.add(column.withChildren(fields));
        }
      }
    }
    return kept;
  }

  private static boolean holds(List<Column> columns, List<Column> path) {
    Column first = path.get(0);
    return path.size() == 1
        ? columns.contains(first)
        : columns.stream()
            .anyMatch(
                column ->
                    column.id() == first.id()
                        && holds(column.children(), path.subList(1, path.size())));
  }
}
