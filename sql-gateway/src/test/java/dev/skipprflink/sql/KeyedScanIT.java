package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.Folds;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log's changes over the lake's rows, with no Flink. */
class KeyedScanIT {
  @TempDir Path root;
  private TestPipeline pipeline;

  @BeforeEach
  void create() {
    pipeline = new TestPipeline(root, "p");
  }

  @Test
  void theRowsAreTheModelsWhereverTheyAreStored() {
    KeyedModel model = new KeyedModel(pipeline, 7).copy(30);
    for (int step = 0; step < 40; step++) {
      model.step();
      assertThat(pipeline.rows())
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(model.rows());
      // In shares of a few keys each, and without the key's column.
      assertThat(firstColumn(1000, Long.MAX_VALUE))
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(model.values.values());
    }
  }

  @Test
  void aggregatesAreOfTheCurrentRows() {
    pipeline.withAggregate(
        new Transform.Aggregate(
            "by_v", List.of("v"), List.of(new Transform.Measure("ids", true, "id"))));
    Aggregates.bringUpToDate(pipeline.pipeline(), Log.open(pipeline.location()));
    KeyedModel model = new KeyedModel(pipeline, 3).copy(30);
    for (int step = 0; step < 15; step++) {
      model.step();
      Map<Long, Long> sums = new TreeMap<>();
      model.values.forEach((id, v) -> sums.merge(v, id, Long::sum));
      assertThat(
              TestPipeline.lines(TestPipeline.session(pipeline).execute("SHOW AGGREGATES FOR p")))
          .as("step %d", step)
          .isEqualTo(
              sums.entrySet().stream()
                  .map(sum -> "by_v|" + sum.getKey() + "|" + sum.getValue())
                  .toList());
    }
  }

  @Test
  void aLimitDoesNotCountRowsThatAreGone() {
    KeyedModel model = new KeyedModel(pipeline, 1).copy(40);
    pipeline.deliver();
    model.change(200);
    assertThat(firstColumn(Long.MAX_VALUE, model.values.size()))
        .containsExactlyInAnyOrderElementsOf(model.values.values());
    model.copy(2);
    assertThat(firstColumn(Long.MAX_VALUE, 2))
        .containsExactlyInAnyOrderElementsOf(model.values.values());
  }

  @Test
  void aLimitStopsEarlyInSpiteOfDeletesAndChanges() {
    List<Column> columns = List.of(Column.of(1, "id", ColumnType.LONG));
    List<String> key = List.of("id");
    for (int file = 0; file < 4; file++) {
      pipeline.send(columns, key, Effect.Kind.COPY, "", ids(10 * file, 10 * file + 10)).deliver();
    }
    pipeline
        .send(columns, key, Effect.Kind.CHANGE, "ddd", ids(0, 3))
        .deliver()
        .send(columns, key, Effect.Kind.CHANGE, "dddd", ids(3, 7));

    assertThat(firstColumn(Long.MAX_VALUE, 3)).containsExactly(7L, 8L, 9L);
    assertThat(firstColumn(Long.MAX_VALUE, 4)).hasSize(13);
  }

  @Test
  void changesFindTheirRowsInEveryRowGroup() {
    List<Column> columns = List.of(Column.of(1, "id", ColumnType.LONG));
    List<String> key = List.of("id");
    int rows = TableKey.ROW_GROUP_ROWS + 20_000;
    pipeline
        .send(columns, key, Effect.Kind.COPY, "", ids(0, rows))
        .deliver()
        .send(columns, key, Effect.Kind.CHANGE, "dd", ids(rows - 4, rows - 2))
        .deliver()
        .send(
            columns,
            key,
            Effect.Kind.CHANGE,
            "ddu",
            "{'id':" + (rows - 1) + "}",
            "{'id':0}",
            "{'id':1}");

    assertThat(firstColumn(Long.MAX_VALUE, Long.MAX_VALUE))
        .hasSize(rows - 4)
        .startsWith(2L)
        .endsWith(rows - 5L, rows - 2L, 1L);
  }

  @Test
  void aTableThatGainsAKeyLosesEveryOldRowWithAChangedKey() {
    List<Column> columns =
        List.of(Column.of(1, "v", ColumnType.LONG), Column.of(2, "id", ColumnType.LONG));
    pipeline
        .send(columns.subList(0, 1), List.of(), Effect.Kind.APPEND, "", "{'v':1}")
        .deliver()
        .send(columns, List.of(), Effect.Kind.APPEND, "", "{'v':2,'id':7}", "{'v':3,'id':7}")
        .send(columns, List.of("id"), Effect.Kind.CHANGE, "u", "{'v':4,'id':7}");

    assertThat(firstColumn(Long.MAX_VALUE, Long.MAX_VALUE)).containsExactly(1L, 4L);
  }

  @Test
  void aKeyOfEveryTypeIsTheSameInLogAndLake() {
    Map<ColumnType, List<String>> keys = new LinkedHashMap<>();
    keys.put(ColumnType.BOOLEAN, List.of("true", "false"));
    keys.put(ColumnType.INT, List.of("-1", "1"));
    keys.put(ColumnType.FLOAT, List.of("0.1", "0.2"));
    keys.put(ColumnType.DOUBLE, List.of("-0.1", "0.1"));
    keys.put(ColumnType.decimal(30, 2), List.of("-1.50", "1.5"));
    keys.put(ColumnType.STRING, List.of("'é\\u0000'", "'é'"));
    keys.put(ColumnType.BINARY, List.of("'AAE='", "'AA=='"));
    keys.put(ColumnType.TIME, List.of("'10:00:00.000001'", "'10:00:00.000002'"));
    keys.put(ColumnType.DATE, List.of("'1969-12-31'", "'1970-01-01'"));
    keys.put(
        ColumnType.TIMESTAMP,
        List.of("'1969-12-31T23:59:59.999999'", "'1969-12-31T23:59:59.999998'"));
    keys.put(
        ColumnType.TIMESTAMPTZ, List.of("'2031-03-09T10:00:00.000001Z'", "'2031-03-09T10:00:00Z'"));
    List<Column> columns = new ArrayList<>(List.of(Column.of(1, "v", ColumnType.LONG)));
    keys.keySet()
        .forEach(type -> columns.add(Column.of(columns.size() + 1, "k" + columns.size(), type)));
    List<String> key = columns.stream().skip(1).map(Column::name).toList();
    List<List<String>> values = List.copyOf(keys.values());
    // Row 0 has the first value of each, and row n differs from it in column n alone.
    BiFunction<Integer, Long, String> record =
        (row, v) ->
            IntStream.rangeClosed(1, key.size())
                .mapToObj(n -> "'k" + n + "':" + values.get(n - 1).get(n == row ? 1 : 0))
                .collect(Collectors.joining(",", "{'v':" + v + ",", "}"));

    pipeline.send(
        columns,
        key,
        Effect.Kind.COPY,
        "",
        IntStream.rangeClosed(0, key.size())
            .mapToObj(row -> record.apply(row, (long) row))
            .toArray(String[]::new));
    pipeline
        .deliver()
        .send(columns, key, Effect.Kind.CHANGE, "u", record.apply(0, key.size() + 1L));

    assertThat(firstColumn(Long.MAX_VALUE, Long.MAX_VALUE))
        .containsExactlyElementsOf(LongStream.rangeClosed(1, key.size() + 1).boxed().toList());
  }

  @Test
  void sharesFollowTheDistinctKeysAndEachIsFoldedOnce() {
    List<Column> columns = List.of(Column.of(1, "id", ColumnType.LONG));
    for (int keys : new int[] {10, 20_000}) {
      pipeline.send(
          columns,
          List.of("id"),
          Effect.Kind.CHANGE,
          "u".repeat(20_000),
          IntStream.range(0, 20_000)
              .mapToObj(n -> "{'id':" + n % keys + "}")
              .toArray(String[]::new));
      try (StatementTables tables = tables()) {
        List<Folds.Share> shares = tables.pin(new TableName("p", "p")).shares(700_000);
        assertThat(shares).hasSize(keys == 10 ? 1 : 4);
        assertThat(shares.get(0).fold()).isSameAs(shares.get(0).fold());
        assertThat(shares.stream().map(share -> share.fold().size()))
            .allMatch(size -> size < 5_800);
        assertThat(shares.stream().mapToInt(share -> share.fold().size()).sum()).isEqualTo(keys);
      }
    }
  }

  private static String[] ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{'id':" + id + "}").toArray(String[]::new);
  }

  private StatementTables tables() {
    return new StatementTables(new Pipelines(List.of("p"), name -> pipeline.pipeline()));
  }

  private List<Long> firstColumn(long foldBytes, long limit) {
    try (StatementTables tables = tables()) {
      PinnedTable table = tables.pin(new TableName("p", "p"));
      table.shares(foldBytes);
      Scan scan =
          new Scan(FieldPath.all(table.schema()).subList(0, 1), Expressions.alwaysTrue(), limit);
      List<Long> values = new ArrayList<>();
      try (Split.Cursor cursor = new SplitsCursor(scan.plan(table, table.schema()))) {
        for (RowData row = cursor.next(); row != null; row = cursor.next()) {
          values.add(row.getLong(0));
        }
      }
      return values;
    }
  }
}
