package dev.skipprflink.sql;

import dev.skipprflink.connector.iceberg.local.LocalCatalog;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;

/**
 * Three pipelines with the same columns and random rows: a plain, a partitioned and a keyed one.
 * Each commit draws a field's values from a narrow range, so that filters skip much. DuckDB is
 * given the same lines of JSON.
 */
final class SampleTables {
  static final List<String> NAMES = List.of("plain", "parted", "keyed");

  /** What a query can name, besides the unique {@code id}, the record {@code r} and the arrays. */
  record Field(String path, SampleType type) {}

  static final List<Field> FIELDS =
      List.of(
          new Field("b", SampleType.BOOLEAN),
          new Field("i", SampleType.INT),
          new Field("n", SampleType.LONG),
          new Field("f", SampleType.FLOAT),
          new Field("d", SampleType.DOUBLE),
          new Field("w", SampleType.DECIMAL),
          new Field("s", SampleType.STRING),
          new Field("bin", SampleType.BINARY),
          new Field("dt", SampleType.DATE),
          new Field("tm", SampleType.TIME),
          new Field("ts", SampleType.TIMESTAMP),
          new Field("z", SampleType.TIMESTAMPTZ),
          new Field("grown", SampleType.LONG),
          new Field("late", SampleType.STRING),
          new Field("r.s", SampleType.STRING),
          new Field("r.d", SampleType.DOUBLE),
          new Field("r.deep.n", SampleType.LONG),
          new Field("r.deep.z", SampleType.TIMESTAMPTZ),
          new Field("r.later", SampleType.DATE),
          new Field("tags[1]", SampleType.STRING),
          new Field("legs[2].km", SampleType.INT));

  private static final int COMMITS = 8;
  private static final int DELIVERED = 4;
  private static final int ROWS_PER_COMMIT = 8;
  private static final int KEYS = 48;

  private final Path root;
  private final Random random;
  private final List<TestPipeline> pipelines = new ArrayList<>();
  private final List<String> duckDbSetup = new ArrayList<>();

  SampleTables(Path root, Random random) throws IOException {
    this.root = root;
    this.random = random;
    for (String name : NAMES) {
      fill(name);
    }
  }

  SqlSession session() {
    return TestPipeline.session(pipelines.toArray(TestPipeline[]::new));
  }

  List<String> duckDbSetup() {
    return duckDbSetup;
  }

  /** The columns change among the lake's files, or else among the log's segments. */
  private void fill(String name) throws IOException {
    TestPipeline pipeline = new TestPipeline(root, name);
    int changesAt = name.equals("plain") ? DELIVERED + 1 : 2;
    List<String> input = new ArrayList<>();
    for (int commit = 0; commit < COMMITS; commit++) {
      List<Column> columns = columns(commit >= changesAt);
      Map<Column, Supplier<String>> values = new HashMap<>();
      List<String> lines = new ArrayList<>();
      StringBuilder kinds = new StringBuilder();
      for (int row = 0; row < ROWS_PER_COMMIT; row++) {
        boolean keyed = name.equals("keyed");
        boolean deletes = keyed && random.nextInt(8) == 0;
        int id = keyed ? random.nextInt(KEYS) : input.size();
        String fields = deletes ? "" : "," + members(columns.subList(1, columns.size()), values);
        lines.add("{\"id\":" + id + fields + "}");
        kinds.append(deletes ? 'd' : 'u');
        input.add(
            "{\"seq\":" + input.size() + ",\"gone\":" + deletes + ",\"id\":" + id + fields + "}");
      }
      if (name.equals("keyed")) {
        String[] records =
            lines.stream().map(line -> line.replace("'", "\\u0027")).toArray(String[]::new);
        pipeline.send(columns, List.of("id"), Effect.Kind.CHANGE, kinds.toString(), records);
      } else {
        pipeline.declare(columns.toArray(Column[]::new)).ingestText(String.join("\n", lines));
      }
      if (commit < DELIVERED) {
        pipeline.deliver();
      }
      if (commit == 0 && name.equals("parted")) {
        partition(name);
      }
    }
    pipelines.add(pipeline);
    load(name, Files.write(root.resolve(name + ".jsonl"), input));
  }

  private void partition(String name) {
    new LocalCatalog(root.resolve("lake"))
        .loadTable(TableIdentifier.of(name, name))
        .updateSpec()
        .addField("s")
        .addField(Expressions.day("z"))
        .commit();
  }

  /** SQL sees a time to the millisecond. A float is compared as a double, as in Postgres. */
  private void load(String name, Path input) {
    duckDbSetup.add(
        """
        CREATE TABLE NAME AS
        SELECT * EXCLUDE (seq, gone)
          REPLACE (from_base64(bin) AS bin, left(tm::VARCHAR, 12)::TIME AS tm, f::DOUBLE AS f)
        FROM read_json('FILE', columns = {seq: 'INT', gone: 'BOOLEAN', COLUMNS})
        QUALIFY seq = max(seq) OVER (PARTITION BY id) AND NOT gone"""
            .replace("NAME", name)
            .replace(
                "COLUMNS",
                joined(columns(true), each -> each.name() + ": '" + inDuckDb(each) + "'"))
            .replace("FILE", input.toString().replace("'", "''")));
  }

  private static List<Column> columns(boolean changed) {
    List<Column> columns = new ArrayList<>(List.of(Column.of(1, "id", ColumnType.LONG)));
    for (Field field : FIELDS.subList(0, SampleType.values().length)) {
      columns.add(Column.of(columns.size() + 1, field.path(), field.type().type()));
    }
    Column deep =
        Column.of(
            23,
            "deep",
            ColumnType.RECORD,
            Column.of(24, "n", ColumnType.LONG),
            Column.of(25, "z", ColumnType.TIMESTAMPTZ));
    List<Column> fields =
        List.of(
            Column.of(21, "s", ColumnType.STRING),
            Column.of(22, "d", ColumnType.DOUBLE),
            deep,
            Column.of(26, "later", ColumnType.DATE));
    Column leg =
        Column.of(33, Column.ELEMENT, ColumnType.RECORD, Column.of(34, "km", ColumnType.INT));
    columns.add(new Column(20, "r", "r", ColumnType.RECORD, fields.subList(0, changed ? 4 : 3)));
    columns.add(
        Column.of(30, "tags", ColumnType.ARRAY, Column.of(31, Column.ELEMENT, ColumnType.STRING)));
    columns.add(Column.of(32, "legs", ColumnType.ARRAY, leg));
    columns.add(Column.of(40, "grown", changed ? ColumnType.LONG : ColumnType.INT));
    if (changed) {
      columns.add(Column.of(41, "late", ColumnType.STRING));
    }
    return columns;
  }

  private String members(List<Column> columns, Map<Column, Supplier<String>> values) {
    return joined(columns, column -> '"' + column.name() + "\":" + json(column, values));
  }

  private String json(Column column, Map<Column, Supplier<String>> values) {
    if (column.children().isEmpty()) {
      return values.computeIfAbsent(column, this::narrowRange).get();
    }
    if (random.nextInt(12) == 0) {
      return "null";
    }
    return column.kind() == ColumnType.Kind.RECORD
        ? "{" + members(column.children(), values) + "}"
        : IntStream.range(0, random.nextInt(4))
            .mapToObj(unused -> json(column.element(), values))
            .collect(Collectors.joining(",", "[", "]"));
  }

  /** Of one to four neighbouring samples, with no nulls, some, or nothing else. */
  private Supplier<String> narrowRange(Column column) {
    SampleType type = sampleType(column);
    List<String> samples = type.samples();
    int first = random.nextInt(samples.size());
    int count = 1 + random.nextInt(4);
    int nullsInFour = List.of(0, 0, 0, 0, 1, 1, 2, 4).get(random.nextInt(8));
    return () ->
        random.nextInt(4) < nullsInFour
            ? "null"
            : type.json(samples.get((first + random.nextInt(count)) % samples.size()));
  }

  private static String inDuckDb(Column column) {
    return switch (column.kind()) {
      case RECORD ->
          "STRUCT(" + joined(column.children(), each -> each.name() + " " + inDuckDb(each)) + ")";
      case ARRAY -> inDuckDb(column.element()) + "[]";
      default -> sampleType(column).inDuckDb();
    };
  }

  private static SampleType sampleType(Column column) {
    return Stream.of(SampleType.values())
        .filter(type -> type.type().equals(column.type()))
        .findFirst()
        .orElseThrow();
  }

  private static String joined(List<Column> columns, Function<Column, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(","));
  }
}
