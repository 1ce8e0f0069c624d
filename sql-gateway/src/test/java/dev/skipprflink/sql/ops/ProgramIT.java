package dev.skipprflink.sql.ops;

import static dev.skipprflink.sql.ops.Rows.row;
import static dev.skipprflink.sql.ops.Scans.COLUMNS;
import static dev.skipprflink.sql.ops.Scans.FULL;
import static dev.skipprflink.sql.ops.Scans.cast;
import static dev.skipprflink.sql.ops.Scans.compile;
import static dev.skipprflink.sql.ops.Scans.derive;
import static dev.skipprflink.sql.ops.Scans.filter;
import static dev.skipprflink.sql.ops.Scans.project;
import static dev.skipprflink.sql.ops.Scans.rename;
import static dev.skipprflink.sql.ops.Scans.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.ops.OpsCompiler;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.job.ops.Program;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.ops.plan.Planner;
import dev.skipprflink.sql.ops.syntax.Parser;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.flink.table.api.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProgramIT {
  private static final List<Column> PARCELS =
      List.of(
          Column.of(1, "id", ColumnType.LONG),
          Column.of(2, "grams", ColumnType.LONG),
          Column.of(3, "Hub", ColumnType.STRING),
          Column.of(
              4,
              "geo",
              ColumnType.RECORD,
              Column.of(5, "lat", ColumnType.STRING),
              Column.of(6, "city", ColumnType.STRING)));
  private static final List<List<Object>> ROWS =
      List.of(
          row(1, 1500, "north", row("59.9", "Oslo")),
          row(2, 20, "south", null),
          row(3, null, "east", row("x", null)),
          row(4, 0, null, row(null, "Rome")));

  private final long allocated = RowBatch.ALLOCATOR.getAllocatedMemory();

  @AfterEach
  void leaksNothing() {
    assertThat(RowBatch.ALLOCATOR.getAllocatedMemory()).isEqualTo(allocated);
  }

  @Test
  void runsEachOpOverWhatTheLastLeft() throws OpsException {
    Scans.Result result =
        parcels(
            filter("grams >= 20"),
            derive("kilos", "grams / 1000.0", "heavy", "kilos > 1", "HUB", "upper(hub)"),
            cast("grams", "float64"),
            rename("hub", "depot"),
            project("id", "depot", "kilos", "heavy", "grams"));
    assertThat(result.columns())
        .containsExactly(
            "id long", "depot string", "kilos double", "heavy boolean", "grams double");
    assertThat(result.rows())
        .hasToString("[[1, NORTH, 1.5, true, 1500.0], [2, SOUTH, 0.02, false, 20.0]]");
    assertThat(result.kept()).hasToString("{0, 1}");
    assertThat(result.failed()).isEmpty();
  }

  @Test
  void derivesAnExistingNameInPlace() throws OpsException {
    Scans.Result result =
        parcels(derive("ID", "id * 10", "copy", "id", "id", "'x'"), filter("copy = 10"));
    assertThat(result.columns())
        .containsExactly("id string", "grams long", "Hub string", "geo record", "copy long");
    assertThat(result.rows()).hasToString("[[x, 1500, north, {lat: 59.9, city: Oslo}, 10]]");
  }

  @Test
  void failsOnlyTheRowAtFault() throws OpsException {
    Scans.Result result =
        parcels(
            derive("share", "3000 / grams"),
            cast("geo.lat", "double"),
            project("id", "share", "geo"));
    assertThat(result.rows()).hasToString("[[1, 2, {lat: 59.9, city: Oslo}], [2, 150, NULL]]");
    assertThat(result.failed())
        .containsExactly(
            Map.entry(
                2, "cast geo.lat (double) at skippr.yml:7, at ops[0] failed: 'x' is not a number"),
            Map.entry(
                3,
                "derive share (3000 / grams) at skippr.yml:7, at ops[0] failed: division by zero"));
  }

  @Test
  void neverEvaluatesAFilteredRow() throws OpsException {
    assertThat(parcels(filter("grams <> 0"), derive("share", "3000 / grams")).failed()).isEmpty();
    assertThat(parcels(filter("grams <> 0 AND 3000 / grams > 2")).kept()).hasToString("{1}");
    assertThat(parcels(filter("false"), derive("parts", "string_to_array(hub, 'o')")).rows())
        .isEmpty();
    assertThat(run(compile(PARCELS, derive("x", "hub || 'a'")), PARCELS, List.of()).rows())
        .isEmpty();
  }

  @Test
  void swapsNamesAndRefusesATakenOne() throws OpsException {
    assertThat(
            parcels(
                    rename("id", "grams", "grams", "id", "hub", "HUB"),
                    filter("grams = 2"),
                    project("id", "hub"))
                .rows())
        .hasToString("[[20, south]]");
    assertThatThrownBy(() -> parcels(rename("id", "HUB")))
        .hasMessageStartingWith(
            "skippr.yml:7, at ops[0]: rename: Cannot rename id to HUB: there is already a column Hub.");
    assertThatThrownBy(() -> parcels(rename("id", "a", "grams", "A")))
        .hasMessageContaining("already a column a");
    assertThatThrownBy(() -> parcels(rename("id", "a", "ID", "b")))
        .hasMessageContaining("renamed twice");
  }

  @Test
  void addressesNestedFields() throws OpsException {
    assertThat(
            parcels(
                    rename("geo.city", "geo.town"),
                    derive("town", "geo.town"),
                    project("town", "geo.town"))
                .rows())
        .hasToString(
            "[[Oslo, {town: Oslo}], [NULL, NULL], [NULL, {town: NULL}], [Rome, {town: Rome}]]");
    assertThat(parcels(derive("geo.lat", "id"), project("geo.lat")).columns())
        .containsExactly("geo.lat long");
    assertThatThrownBy(() -> parcels(rename("geo.city", "town")))
        .hasMessageContaining("derive: {town: geo.city}");
    assertThatThrownBy(() -> compile(COLUMNS, cast("items.count", "int")))
        .hasMessageContaining("inside the array items");
  }

  @Test
  void readsNullFromWhatOnlyOtherNamespacesHave() throws OpsException {
    List<Column> elsewhere =
        List.of(
            Column.of(1, "fee", ColumnType.STRING),
            Column.of(2, "hub", ColumnType.LONG),
            Column.of(3, "geo", ColumnType.RECORD, Column.of(4, "zip", ColumnType.LONG)));
    Program program =
        OpsCompiler.load()
            .compile(
                List.of(
                    cast("fee", "long"),
                    rename("fee", "toll"),
                    filter("id = 1"),
                    derive("total", "coalesce(toll, geo.zip, 7)"),
                    project("hub", "toll", "total", "geo", "gramz")),
                new TableSchema(PARCELS, 6),
                elsewhere);
    assertThat(run(program, PARCELS, ROWS).rows())
        .hasToString("[[north, 7, {lat: 59.9, city: Oslo}]]");
    assertThat(program.skipped())
        .hasSize(4)
        .last()
        .isEqualTo(
            "skippr.yml:7, at ops[0]: project: There is no column gramz. Did you mean grams?");
  }

  @Test
  void aDerivedColumnHidesOneOfAnotherNamespace() throws OpsException {
    Program program =
        OpsCompiler.load()
            .compile(
                List.of(derive("fee", "id"), filter("Fee = 2"), project("Fee")),
                new TableSchema(PARCELS, 6),
                List.of(Column.of(1, "Fee", ColumnType.LONG)));
    assertThat(run(program, PARCELS, ROWS).rows()).hasToString("[[2]]");
  }

  @Test
  void pointsAtAFault() {
    assertThatThrownBy(() -> parcels(filter("id > 1 AND gramz >= 50")))
        .hasMessage(
            """
        skippr.yml:7, at ops[0]: filter: There is no column gramz. Did you mean grams?
          id > 1 AND gramz >= 50
                     ^""");
    assertThatThrownBy(() -> parcels(filter("grams + 1")))
        .hasMessageContaining("must be true or false");
    assertThatThrownBy(() -> parcels(project("id"), filter("grams > 1")))
        .hasMessageContaining("no column grams");
  }

  @Test
  void checksWithoutASchema() throws OpsException {
    OpsCompiler compiler = OpsCompiler.load();
    compiler.check(List.of(filter("anything::int8 > md5(other)"), cast("a", "numeric(5, 2)")));
    assertThatThrownBy(() -> compiler.check(List.of(filter("a >"))))
        .hasMessageContaining("expected a value");
    assertThatThrownBy(() -> compiler.check(List.of(derive("a", "1 + lenght(b)"))))
        .hasMessageContaining("Did you mean length?");
    assertThatThrownBy(() -> compiler.check(List.of(cast("a", "flaot64"))))
        .hasMessageContaining("Did you mean float64?");
  }

  @Test
  void plansOnceWhateverTheThreadOrTheOtherColumns() throws Exception {
    Planner.Request request =
        new Planner.Request(
            "upper(a)", null, false, List.of(DataTypes.STRING().getLogicalType()), List.of(0));
    assertThat(Planner.plan(Parser.parse("upper(a)"), request))
        .isSameAs(Planner.plan(Parser.parse("upper(a)"), request));
    List<Callable<String>> tasks =
        IntStream.range(0, 16)
            .<Callable<String>>mapToObj(
                n -> () -> Scans.evaluate("length(btrim(hub)) + " + n % 4, FULL))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<Future<String>> results = threads.invokeAll(tasks);
      for (int n = 0; n < results.size(); n++) {
        assertThat(results.get(n).get()).isEqualTo((10 + n % 4) + " : long");
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void passesAWideTableThroughWithoutCopying() throws OpsException {
    List<Column> wide =
        IntStream.range(0, 10_000)
            .mapToObj(i -> Column.of(i + 1, "c" + i, ColumnType.LONG))
            .toList();
    Program program = compile(wide, derive("c5", "c9999 + 1"), filter("c5 = 8"));
    try (RowBatch batch = Rows.batch(wide, List.of(Collections.nCopies(wide.size(), 7)))) {
      List<FieldVector> vectors = program.apply(batch).vectors();
      assertThat(vectors.get(5).getObject(0)).isEqualTo(8L);
      assertThat(vectors.get(6).getDataBufferAddress())
          .isEqualTo(batch.vectors().getVector(6).getDataBufferAddress());
      vectors.forEach(FieldVector::close);
      assertThat(batch.vectors().getVector(6).getObject(0)).isEqualTo(7L);
    }
    assertThatThrownBy(() -> compile(wide, filter("c99999 > 1")))
        .hasMessageContaining("Did you mean c9999?");
  }

  private static Scans.Result parcels(Transform.Op... ops) throws OpsException {
    return run(compile(PARCELS, ops), PARCELS, ROWS);
  }
}
