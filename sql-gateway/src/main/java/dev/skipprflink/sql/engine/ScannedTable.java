package dev.skipprflink.sql.engine;

import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.PortableSplits;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.TailCursor;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.data.RowData;

/**
 * What Flink's planner is given of a table.
 *
 * @param splits those of a scan, given the part of the schema that its fields are from
 */
record ScannedTable(
    TableSchema schema, BiFunction<Scan, TableSchema, List<Split>> splits, boolean ends) {

  private record TailSplit(InProcess<LogTail> tail, List<FieldPath> fields) implements Split {
    @Override
    public Cursor open() {
      return new TailCursor(tail.get(), fields);
    }

    @Override
    public long leastRows() {
      return 0;
    }
  }

  /** Another process follows the log from where a tail stood, under a pin of its own. */
  private record ResumedTail(LogTail.Place place, List<FieldPath> fields) implements Split {
    @Override
    public Cursor open() {
      LogTail tail = LogTail.resume(place);
      Cursor rows = new TailCursor(tail, fields);
      return new Cursor() {
        @Override
        public RowData next() {
          return rows.next();
        }

        @Override
        public void close() {
          // The interrupt that ends the job would also keep S3 from deleting the pin.
          boolean interrupted = Thread.interrupted();
          try (tail) {
            rows.close();
          } finally {
            if (interrupted) {
              Thread.currentThread().interrupt();
            }
          }
        }
      };
    }

    @Override
    public long leastRows() {
      return 0;
    }
  }

  ScannedTable {
    schema = UnionTableSource.scannable(schema);
  }

  /** {@code used} is the part of the schema that the planner is given. */
  UnionTableSource source(TableSchema used) {
    return new UnionTableSource(
        used,
        scan ->
            new InputFormatProvider() {
              @Override
              public SplitsInputFormat createInputFormat() {
                return new SplitsInputFormat(splits.apply(scan, used), scan.limit());
              }

              @Override
              public boolean isBounded() {
                return ends;
              }
            });
  }

  /** For a job in other processes. */
  static ScannedTable portable(PinnedTable table) {
    return new ScannedTable(
        table.schema(), (scan, used) -> PortableSplits.plan(scan, table, used), true);
  }

  static ScannedTable portable(LogTail tail) {
    return new ScannedTable(
        tail.schema(),
        (scan, used) -> List.of(new ResumedTail(tail.place(), scan.fields())),
        false);
  }

  static Map<TableName, ScannedTable> of(Map<TableName, PinnedTable> tables) {
    return tables.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, table -> of(table.getValue())));
  }

  static ScannedTable of(InProcess<LogTail> tail) {
    return new ScannedTable(
        tail.get().schema(), (scan, used) -> List.of(new TailSplit(tail, scan.fields())), false);
  }

  static ScannedTable of(PinnedTable table) {
    return new ScannedTable(table.schema(), (scan, used) -> scan.plan(table, used), true);
  }
}
