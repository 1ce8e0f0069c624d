package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushdownIT {
  private static final List<String> CONDITIONS =
      List.of(
          "n = 2",
          "n <> 2",
          "NOT (n < 2)",
          "2 >= n",
          "n IS NULL",
          "NOT (n IN (1, 3))",
          "n > 1.5",
          "n < 1e19",
          "n NOT BETWEEN 2 AND 3 OR n IS NULL",
          "(n = 2) IS NOT TRUE",
          "CAST(n AS STRING) < '2'",
          "NOT (n = 1 AND r.s = 'a')",
          "n = 1 OR upper(r.s) = 'B'",
          "r.s <> 'a'",
          "r.s IS NULL",
          "r.s > 'b'",
          "r.s = '😀'",
          "r.s IN ('a', 'bb')",
          "r.b",
          "NOT r.b",
          "w > 1.25",
          "w = 1.251",
          "day < '1970-01-01'",
          "z > '2031-03-09 10:00:00'",
          "z <= TIMESTAMP '2031-03-09 10:00:00.000001'",
          "t = TIMESTAMP '1969-12-31 23:59:59.999999'",
          "CAST(z AS DATE) = DATE '2031-03-09'");

  private static final List<String> DOUBLE_CONDITIONS =
      List.of(
          "d = 0",
          "d >= 0.0",
          "d < 0.0",
          "d <= -0e0",
          "d > 4.5",
          "d > 4.5e0",
          "d <> 5",
          "NOT (d < 5)",
          "d IN (0, 0.1)",
          "d <= 0.1");

  @TempDir Path root;

  @Test
  void aFilterLosesNoRow() {
    List<String> lines =
        List.of(
            "{'n':1,'r':{'s':'a','b':true},'w':1.25,'day':'1969-12-31','z':'2031-03-09T10:00:00Z','t':'1969-12-31T23:59:59.999999'}",
            "{'n':2,'r':{'s':'b','b':false},'w':1.26,'day':'1970-01-01','z':'2031-03-09T12:00:00.000001+02:00'}",
            "{'n':10,'r':{'s':'😀'},'z':'2031-03-09T23:59:59Z'}",
            "{'r':{'b':true}}",
            "{}");
    assertNoRowIsLost(
        CONDITIONS,
        lines.size(),
        pipeline ->
            pipeline.declare(
                Column.of(1, "n", ColumnType.LONG),
                Column.of(
                    2,
                    "r",
                    ColumnType.RECORD,
                    Column.of(3, "s", ColumnType.STRING),
                    Column.of(4, "b", ColumnType.BOOLEAN)),
                Column.of(5, "w", ColumnType.decimal(10, 2)),
                Column.of(6, "day", ColumnType.DATE),
                Column.of(7, "z", ColumnType.TIMESTAMPTZ),
                Column.of(8, "t", ColumnType.TIMESTAMP),
                Column.of(9, "i", ColumnType.LONG)),
        (pipeline, i) ->
            pipeline.ingest(
                lines
                    .get(i)
                    .replaceFirst("\\{", "{'i':" + i + (lines.get(i).length() > 2 ? "," : ""))));
  }

  @Test
  void aFilterLosesNoOddDouble() {
    double[][] files = {
      {-0.0}, {0.0}, {0.1}, {Double.NaN}, {1, Double.NaN}, {5}, {Double.NEGATIVE_INFINITY}
    };
    Column[] columns = {Column.of(1, "i", ColumnType.LONG), Column.of(2, "d", ColumnType.DOUBLE)};
    assertNoRowIsLost(
        DOUBLE_CONDITIONS,
        files.length,
        pipeline -> pipeline.declare(columns),
        (pipeline, i) -> pipeline.ingest(List.of(doubles(pipeline, columns, i, files[i]))));
  }

  @Test
  void aFilterLosesNoRowOfADeclaredType() {
    List<String> lines =
        List.of(
            "'n':1,'f':0.1,'t':'10:00:00.000999','b':'AP8='",
            "'n':-5,'f':'NaN','t':'09:59:59.999999'",
            "'f':-0.0,'t':'10:00:00.001'",
            "'n':2147483647,'f':16777216,'b':''");
    assertNoRowIsLost(
        List.of(
            "n = 1",
            "n < 3000000000",
            "n > 0.5",
            "f = 0.1",
            "f > 0.1e0",
            "f <= CAST(0.1 AS FLOAT)",
            "f = 0",
            "f = 16777217",
            "t = TIME '10:00:00'",
            "t <= TIME '09:59:59.999'",
            "t > TIME '10:00:00'",
            "b = x'00ff'",
            "b IS NULL"),
        lines.size(),
        pipeline ->
            pipeline.declare(
                Column.of(1, "i", ColumnType.LONG),
                Column.of(2, "n", ColumnType.INT),
                Column.of(3, "f", ColumnType.FLOAT),
                Column.of(4, "t", ColumnType.TIME),
                Column.of(5, "b", ColumnType.BINARY)),
        (pipeline, i) -> pipeline.ingest("{'i':" + i + "," + lines.get(i) + "}"));
  }

  @Test
  void filesThatCannotMatchAreNotOpened() throws IOException {
    TestPipeline pipeline = new TestPipeline(root, "p");
    pipeline.ingest("{'n':1,'r':{'d':1.5,'s':'a'},'z':'2031-03-08T10:00:00Z'}").deliver().reclaim();
    try (Stream<Path> files = Files.walk(root.resolve("lake"))) {
      Files.delete(
          files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow());
    }
    pipeline.ingest("{'n':2,'r':{'d':2.5,'s':'b'},'z':'2031-03-09T10:00:00Z','late':1}").deliver();
    SqlSession session = TestPipeline.session(pipeline);

    String union =
        Stream.of(
                "n > 1",
                "r.d > 2.1",
                "r.s IN ('b', 'c')",
                "z >= '2031-03-09 00:00:00'",
                "n IS NULL OR NOT (n < 2)")
            .map(condition -> "SELECT n FROM p WHERE " + condition)
            .collect(Collectors.joining(" UNION ALL "));
    assertThat(TestPipeline.lines(session.execute(union))).containsExactly("2", "2", "2", "2", "2");
    assertThatThrownBy(() -> TestPipeline.lines(session.execute("SELECT n FROM p WHERE n + 1 > 2")))
        .hasMessageContaining(".parquet");
    assertThat(TestPipeline.lines(session.execute("EXPLAIN SELECT r.d FROM p LIMIT 5")))
        .anyMatch(line -> line.contains("project=[r_d], limit=[5]"));
  }

  /** In a select list, a condition is not pushed down, and so shows what Flink makes of it. */
  private void assertNoRowIsLost(
      List<String> conditions,
      int files,
      Consumer<TestPipeline> declare,
      BiConsumer<TestPipeline, Integer> ingest) {
    TestPipeline pipeline = new TestPipeline(root, "p");
    declare.accept(pipeline);
    for (int i = 0; i < files; i++) {
      ingest.accept(pipeline, i);
      pipeline.deliver().reclaim();
    }
    SqlSession session = TestPipeline.session(pipeline);
    List<String> expected = new ArrayList<>();
    try (QueryResult result =
        session.execute("SELECT " + String.join(", ", conditions) + ", i FROM p")) {
      result
          .rows()
          .forEachRemaining(
              row ->
                  IntStream.range(0, conditions.size())
                      .filter(c -> Boolean.TRUE.equals(row.get(c)))
                      .forEach(
                          c -> expected.add(conditions.get(c) + "|" + row.get(conditions.size()))));
    }
    String filtered =
        conditions.stream()
            .map(
                condition ->
                    "SELECT '" + condition.replace("'", "''") + "', i FROM p WHERE " + condition)
            .collect(Collectors.joining(" UNION ALL "));
    assertThat(expected).hasSizeGreaterThan(conditions.size());
    assertThat(TestPipeline.lines(session.execute(filtered)))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static RowBatch doubles(
      TestPipeline pipeline, Column[] columns, int file, double... values) {
    VectorSchemaRoot vectors =
        VectorSchemaRoot.create(
            ArrowSchemas.toArrow(new TableSchema(List.of(columns), 2)), RowBatch.ALLOCATOR);
    for (int row = 0; row < values.length; row++) {
      ((BigIntVector) vectors.getVector("i")).setSafe(row, file * 10L + row);
      ((Float8Vector) vectors.getVector("d")).setSafe(row, values[row]);
    }
    vectors.setRowCount(values.length);
    return new RowBatch(pipeline.pipeline().rowTable(), vectors);
  }
}
