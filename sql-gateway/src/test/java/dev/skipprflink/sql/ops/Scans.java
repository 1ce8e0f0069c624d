package dev.skipprflink.sql.ops;

import static dev.skipprflink.sql.ops.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Place;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.ops.OpsCompiler;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.job.ops.Program;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/** A table with a column of each kind, and ways to run ops over it. */
final class Scans {
  static final Place PLACE = new Place("skippr.yml", 7, "ops[0]");

  static final List<Column> COLUMNS =
      List.of(
          Column.of(1, "grams", ColumnType.LONG),
          Column.of(2, "hub", ColumnType.STRING),
          Column.of(3, "price", ColumnType.decimal(9, 2)),
          Column.of(4, "seen", ColumnType.TIMESTAMPTZ),
          Column.of(5, "date", ColumnType.DATE),
          Column.of(
              6,
              "geo",
              ColumnType.RECORD,
              Column.of(7, "lat", ColumnType.DOUBLE),
              Column.of(8, "city", ColumnType.STRING)),
          Column.of(9, "tags", ColumnType.ARRAY, Column.of(10, "element", ColumnType.STRING)),
          Column.of(
              11,
              "items",
              ColumnType.ARRAY,
              Column.of(
                  12,
                  "element",
                  ColumnType.RECORD,
                  Column.of(13, "sku", ColumnType.STRING),
                  Column.of(14, "count", ColumnType.LONG))),
          Column.of(15, "value", ColumnType.DOUBLE),
          Column.of(16, "user", ColumnType.STRING),
          Column.of(17, "timestamp", ColumnType.TIMESTAMP),
          Column.of(18, "count", ColumnType.INT),
          Column.of(19, "time", ColumnType.TIME),
          Column.of(20, "Net Weight", ColumnType.FLOAT),
          Column.of(21, "raw", ColumnType.BINARY),
          Column.of(22, "fragile", ColumnType.BOOLEAN));

  /** Its first columns are the example of the manual. */
  static final List<Object> FULL =
      row(
          1250,
          "North Quay",
          "19.99",
          "2031-03-09T10:15:30Z",
          "2031-03-09",
          row(59.91, "Oslo"),
          row("cold", "glass"),
          row(row("a-1", 2), null),
          2.5,
          "Işıl İ 😀",
          "1969-12-31T23:59:58.123456Z",
          Integer.MAX_VALUE,
          "10:15:30.250",
          0.1,
          "hi",
          true);

  static final List<Object> EMPTY = Collections.nCopies(COLUMNS.size(), null);

  /** What came out, with each row as the texts of its values. */
  record Result(
      List<String> columns, List<List<String>> rows, BitSet kept, Map<Integer, String> failed) {}

  private Scans() {}

  static Transform.Op filter(String condition) {
    return new Transform.Op.Filter(condition, PLACE);
  }

  static Transform.Op derive(String... pairs) {
    return new Transform.Op.Derive(map(pairs), PLACE);
  }

  static Transform.Op cast(String... pairs) {
    return new Transform.Op.Cast(map(pairs), PLACE);
  }

  static Transform.Op rename(String... pairs) {
    return new Transform.Op.Rename(map(pairs), PLACE);
  }

  static Transform.Op project(String... names) {
    return new Transform.Op.Project(List.of(names), PLACE);
  }

  static Program compile(List<Column> columns, Transform.Op... ops) throws OpsException {
    return OpsCompiler.load().compile(List.of(ops), new TableSchema(columns, 0), List.of());
  }

  /** The input is closed before the outcome is read, which must outlive it. */
  static Result run(Program program, List<Column> columns, List<List<Object>> rows) {
    Program.Outcome outcome;
    try (RowBatch batch = Rows.batch(columns, rows)) {
      outcome = program.apply(batch);
    }
    try {
      for (FieldVector vector : outcome.vectors()) {
        assertThat(vector.getValueCount()).isEqualTo(outcome.kept().cardinality());
        // Arrow's full check refuses a decimal that uses all its digits.
        if (!(vector instanceof DecimalVector)) {
          vector.validateFull();
        }
      }
      return new Result(
          program.output().stream().map(column -> column.name() + " " + column.type()).toList(),
          IntStream.range(0, outcome.kept().cardinality())
              .mapToObj(
                  row -> outcome.vectors().stream().map(vector -> Rows.text(vector, row)).toList())
              .toList(),
          outcome.kept(),
          outcome.failed());
    } finally {
      outcome.vectors().forEach(FieldVector::close);
    }
  }

  /** The value and type of an expression for one row, or why it has none. */
  static String evaluate(String expression, List<Object> row) {
    try {
      Result result =
          run(compile(COLUMNS, derive("x", expression), project("x")), COLUMNS, List.of(row));
      return result.rows().isEmpty()
          ? result.failed().get(0).replaceFirst("(?s).* failed: ", "fails: ")
          : result.rows().get(0).get(0) + result.columns().get(0).replace("x ", " : ");
    } catch (OpsException e) {
      return e.getMessage()
          .lines()
          .findFirst()
          .orElseThrow()
          .replace(PLACE + ": derive x:", "refused:");
    }
  }

  private static Map<String, String> map(String... pairs) {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put(pairs[i], pairs[i + 1]);
    }
    return map;
  }
}
