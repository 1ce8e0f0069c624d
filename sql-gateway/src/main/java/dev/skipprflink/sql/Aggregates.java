package dev.skipprflink.sql;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.aggregate.Aggregator;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.rules.Numbers;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.result.JavaValues;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.FlinkTypes;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import dev.skipprflink.sql.table.TableSinks;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.expressions.Expressions;

/** A pipeline's running totals: as the log keeps them, or built again from all its rows. */
public final class Aggregates {
  private Aggregates() {}

  /**
   * Makes the log keep each aggregate of the config, building those that are new or changed. With a
   * keyed table it builds none: the first change would drop them, so each run would scan in vain.
   */
  public static void bringUpToDate(Pipeline pipeline, Log log) {
    LogState state = log.state();
    if (state.tableNames().stream().anyMatch(table -> !state.table(table).key().isEmpty())) {
      return;
    }
    for (Transform.Aggregate aggregate : pipeline.decoding().transform().aggregates()) {
      while (log.refresh().totals(aggregate).isEmpty() && seesAllRows(pipeline, log.state())) {
        LogState.RowsVersion rows = log.state().rowsVersion();
        log.storeAggregate(build(pipeline, aggregate), rows);
      }
    }
  }

  /** One row for each key of each aggregate, under the union of their key fields and measures. */
  static QueryResult show(Pipeline pipeline) {
    List<Transform.Aggregate> aggregates = pipeline.decoding().transform().aggregates();
    if (aggregates.isEmpty()) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' has no aggregates. Add them under transform.aggregates.");
    }
    List<String> keys =
        aggregates.stream()
            .flatMap(aggregate -> aggregate.keyFields().stream())
            .distinct()
            .toList();
    List<String> measures =
        aggregates.stream()
            .flatMap(aggregate -> aggregate.measures().stream())
            .map(Transform.Measure::name)
            .distinct()
            .toList();
    List<String> header =
        Stream.of(List.of("aggregate"), keys, measures).flatMap(List::stream).toList();
    LogState state = Log.open(pipeline.log()).state();
    List<List<Object>> rows = new ArrayList<>();
    for (Transform.Aggregate aggregate : aggregates) {
      if (state.totals(aggregate).isEmpty() && !seesAllRows(pipeline, state)) {
        throw new SkipprException(
            "Aggregate '"
                + aggregate.id()
                + "' must be built from all rows, and reading them back from this sink is not supported yet. Use GROUP BY in the sink.");
      }
      Totals totals = state.totals(aggregate).orElseGet(() -> build(pipeline, aggregate));
      if (totals.overflowed()) {
        throw new SkipprException(overflow(aggregate));
      }
      for (Totals.Row row : totals.rows().stream().sorted(Aggregates::byKey).toList()) {
        Object[] cells = new Object[header.size()];
        cells[0] = aggregate.id();
        for (int i = 0; i < row.key().size(); i++) {
          cells[1 + keys.indexOf(aggregate.keyFields().get(i))] = row.key().get(i);
        }
        for (int i = 0; i < row.totals().size(); i++) {
          cells[1 + keys.size() + measures.indexOf(aggregate.measures().get(i).name())] =
              number(row.totals().get(i));
        }
        rows.add(Arrays.asList(cells));
      }
    }
    return QueryResult.of(header, rows);
  }

  /** What to tell the user of an aggregate that has too many keys. */
  public static String overflow(Transform.Aggregate aggregate) {
    return String.format(
        Locale.ROOT,
        "Aggregate '%s' is past the limit of %,d keys, so its totals are not kept. The rows are all there: use SELECT with GROUP BY, or choose other key_fields.",
        aggregate.id(),
        Totals.MAX_KEYS);
  }

  /** Not once rows have left the log for a sink that SELECT does not read. */
  private static boolean seesAllRows(Pipeline pipeline, LogState state) {
    return state.tableNames().stream()
        .allMatch(table -> TableSinks.hidingRows(pipeline, state, table).isEmpty());
  }

  private static Totals build(Pipeline pipeline, Transform.Aggregate aggregate) {
    Aggregator aggregator = new Aggregator(aggregate);
    try (StatementTables tables =
        new StatementTables(new Pipelines(List.of(pipeline.name()), name -> pipeline))) {
      for (TableName name : tables.rowTables(pipeline.name())) {
        PinnedTable table = tables.pin(name);
        if (table.storedRows() > 0) {
          add(table, aggregator.reader(table.schema()));
        }
      }
    }
    return aggregator.take();
  }

  private static void add(PinnedTable table, Aggregator.Reader reader) {
    List<List<Column>> needed = reader.fields().stream().distinct().toList();
    int[] places = reader.fields().stream().mapToInt(needed::indexOf).toArray();
    Function<RowData, List<Object>> values =
        JavaValues.row(
            RowType.of(
                needed.stream()
                    .map(steps -> FlinkTypes.of(steps.get(steps.size() - 1)).getLogicalType())
                    .toArray(LogicalType[]::new)));
    Scan scan =
        new Scan(
            needed.stream().map(FieldPath::new).toList(), Expressions.alwaysTrue(), Long.MAX_VALUE);
    try (SplitsCursor cursor = new SplitsCursor(scan.plan(table, table.schema()))) {
      for (RowData row = cursor.next(); row != null; row = cursor.next()) {
        List<Object> cells = values.apply(row);
        reader.add(field -> cells.get(places[field]));
      }
    }
  }

  private static Object number(String total) {
    if (total == null) {
      return null;
    }
    return Totals.isFinite(total) ? new BigDecimal(total) : (Object) Double.valueOf(total);
  }

  /** Numbers by value, then other text, then null. */
  private static int byKey(Totals.Row one, Totals.Row other) {
    Comparator<String> order =
        Comparator.nullsLast(
            Comparator.<String>comparingDouble(
                    text -> Numbers.isLiteral(text) ? Double.parseDouble(text) : Double.NaN)
                .thenComparing(Comparator.naturalOrder()));
    return Arrays.compare(
        one.key().toArray(String[]::new), other.key().toArray(String[]::new), order);
  }
}
