package dev.skipprflink.job.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.Widening;
import dev.skipprflink.job.change.Fold;
import dev.skipprflink.job.change.Tail;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RecordCursor;
import dev.skipprflink.job.decode.RoutedLayout;
import dev.skipprflink.job.ingest.ChangeFeed;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.job.schema.Migration;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.job.segment.SliceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs that earlier releases wrote. The files under {@code formats} are never made again. */
class FormatFixturesTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"v1/entries", "v1/summary"})
  void aStoredLogOpensWholeAndCanBeWrittenTo(String fixture) throws Exception {
    DiskLogLocation location = copyOf(fixture);
    LogState state = Log.open(location).state();

    assertThat(state.tableNames()).containsExactly("_dl_t", "t");
    assertThat(state.table("t").schema().columns())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly(
            "n:long",
            "b:boolean",
            "d:double",
            "wide:decimal(38,2)",
            "s:string",
            "day:date",
            "local:timestamp",
            "at:timestamptz",
            "r:record");
    assertThat(state.table("t").reclaimedThrough()).isEqualTo(6);
    assertThat(state.table("t").totalRows()).isEqualTo(2);
    assertThat(state.positions())
        .isEqualTo(Map.of("a.jsonl", Position.of(0, 179, Map.of("name", "a.jsonl"))));
    assertThat(state.overrules("t", new Marker("other", new EntryRef(9, "x")))).isTrue();
    assertThat(onlyRow(location, "t"))
        .containsExactly(
            "7",
            "true",
            "1.5",
            "12345678901234567890.25",
            "café",
            "22347",
            "2031-03-09T10:00",
            "1930816800000000",
            "{\"l\":[1,null]}");
    assertThat(onlyRow(location, "_dl_t")).contains("broken", "INVALID_JSON");

    new TestWriter(location).commit("t");
    assertThat(Log.open(location).state().table("t").totalRows()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1/transforms-entries", "v1/transforms-summary"})
  void namespacesTotalsAndOpenDeadlettersAreKept(String fixture) throws Exception {
    DiskLogLocation location = copyOf(fixture);
    LogState state = Log.open(location).state();

    assertThat(state.schemas().namespaces()).isEqualTo(Map.of("[\"Big Box\"]", "big_box"));
    assertThat(state.schemas().input("big_box").columns())
        .extracting(column -> column.type().toString())
        .containsExactly("string", "int", "float", "time", "binary");
    assertThat(onlyRow(location, "big_box"))
        .startsWith("Big Box", "7", "1.5", "36930000000")
        .endsWith("14");
    assertThat(state.counts()).isEqualTo(new Counts(4, 1));
    assertThat(
            state
                .totals(
                    new Transform.Aggregate(
                        "load",
                        List.of("kind"),
                        List.of(new Transform.Measure("total", true, "twice"))))
                .orElseThrow()
                .rows())
        .containsExactly(new Totals.Row(List.of("Big Box"), List.of("14")));
    assertThat(state.positions().get("b.csv.gz").note()).containsEntry("kind", "STREAM");

    List<Commit> open = state.table("_dl_t").openCommits();
    assertThat(open).hasSize(1);
    try (SliceReader reader = new SliceReader(location, open.get(0).slices().get(0));
        RowBatch batch = reader.next().orElseThrow()) {
      Lines lines = Deadletter.allOf(batch).get(0).lines();
      RecordCursor record = lines.layout().open(lines, Transform.Reshape.NONE);
      assertThat(record.next()).isTrue();
      assertThat(record.parse().toJson()).isEqualTo("{\"kind\":\"Big Box\",\"n\":\"many\"}");
    }
  }

  @Test
  void aCompressedSegmentIsRead() throws Exception {
    assertThat(onlyRow(copyOf("v2/compressed"), "t"))
        .containsExactly("7", "café", "{\"l\":[1,null]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1/delivered-entries", "v1/delivered-summary"})
  void whatWasDeliveredAndStaysIsKept(String fixture) throws Exception {
    TableState table = Log.open(copyOf(fixture)).state().table("t");

    assertThat(table.reclaimedThrough()).isEqualTo(2);
    assertThat(table.deliveredThrough()).isEqualTo(3);
    assertThat(table.volumeAfter(3)).isEqualTo(new Volume(1, 400));
    assertThat(table.held()).isEqualTo(new Volume(2, 420));
    assertThat(table.totalBytes()).isEqualTo(421);
    assertThat(table.committedMillis()).isPositive().isLessThanOrEqualTo(table.deliveredMillis());
  }

  @Test
  void aSummaryFromBeforeTheFiguresGivesWhatItsCommitsTell() throws Exception {
    TableState table = Log.open(copyOf("v1/summary")).state().table("t");

    assertThat(table.deliveredThrough()).isEqualTo(table.reclaimedThrough());
    assertThat(table.volumeAfter(table.deliveredThrough()).rows()).isEqualTo(1);
    assertThat(table.totalBytes()).isPositive().isEqualTo(table.held().bytes());
    assertThat(table.committedMillis()).isEqualTo(table.commitsAfter(0).get(0).timeMillis());
  }

  @Test
  void aRefitLeavesOnlyItsOwnRowsUnderTheAdoptedColumns() throws Exception {
    DiskLogLocation location = copyOf("v1/refit");
    LogState state = Log.open(location).state();

    assertThat(state.table("t").schema().columns())
        .extracting(Column::adopted)
        .containsExactly(
            new Adopted("id", true, Adopted.Form.PLAIN, 0, "4"),
            new Adopted("x", false, Adopted.Form.FIXED, 2, null),
            new Adopted("u", false, Adopted.Form.UUID, 0, null),
            new Adopted("m", false, Adopted.Form.MAP, 0, null),
            new Adopted("v", false, Adopted.Form.UNSUPPORTED, 0, null));
    assertThat(state.table("t").commitsAfter(0)).hasSize(1);
    assertThat(state.totalRows()).isEqualTo(1);
    assertThat(onlyRow(location, "t"))
        .containsExactly("7", "null", "null", "[{\"key\":\"a\",\"value\":1}]", "null");
    assertThat(onlyRow(location, "_dl_t")).contains("TYPE_MISMATCH");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v2/changes-entries", "v2/changes-summary"})
  void copiesAndChangesFoldToTheCurrentRows(String fixture) throws Exception {
    DiskLogLocation location = copyOf(fixture);
    LogState state = Log.open(location).state();
    TableState table = state.table("t");
    Tail tail =
        Tail.of(
            table.commitsAfter(0).stream().flatMap(commit -> commit.slices().stream()).toList());
    List<String> rows = new ArrayList<>();
    Widening widening = new Widening(table.schema());

    Fold.of(location, tail)
        .forEachSurviving(
            batch ->
                widening.lend(
                    batch.vectors(),
                    wide -> {
                      for (int row = 0; row < wide.getRowCount(); row++) {
                        rows.add(
                            ((BigIntVector) wide.getVector("id")).get(row)
                                + "="
                                + wide.getVector("n").getObject(row));
                      }
                    }));

    assertThat(rows).containsExactly("4=40", "1=11", "5000000000=50");
    assertThat(tail.truncates()).isTrue();
    assertThat(table.key()).containsExactly(1);
    assertThat(state.counts()).isEqualTo(new Counts(8, 0, 1, 2));
    assertThat(state.positions().get("resync/t").end()).isEqualTo(1);
    List<Deadletter> failed = new ArrayList<>();
    SliceReader.forEach(
        location,
        state.table("_dl_p").openCommits().get(0).slices().get(0),
        batch -> failed.addAll(Deadletter.allOf(batch)));
    assertThat(failed).singleElement().matches(deadletter -> !deadletter.isReplayable());
    assertThat(((RoutedLayout) failed.get(0).lines().layout()).kinds()).isEqualTo("u");
  }

  @ParameterizedTest
  @CsvSource({"v1/summary,1", "v2/changes-summary,2"})
  void onlyALogThatHasHadChangesIsClosedToEarlierReleases(String fixture, int version)
      throws Exception {
    TestWriter writer = new TestWriter(copyOf(fixture));
    for (int i = 0; i < 2 * Journal.MIN_ENTRIES_PER_SUMMARY; i++) {
      writer.commit("other");
    }

    String newest = Collections.max(writer.log.location().blobs().list("summaries"));
    byte[] summary = writer.log.location().blobs().get(newest).orElseThrow();
    assertThat(newest).doesNotEndWith("064.json");
    assertThat(StoredJson.versionOf(summary)).isEqualTo(version);
    assertThat(
            writer
                .log
                .location()
                .entries()
                .get(writer.log.state().head().number())
                .map(StoredJson::versionOf))
        .contains(1);
  }

  @Test
  void whatTellsOfChangesIsRefusedByAReaderOfVersionOne() throws Exception {
    try (ChangeFeed feed = new ChangeFeed(dir)) {
      feed.send(Effect.Kind.CHANGE, "d", "{`id`:1}").commit();
      long rows = feed.log.state().head().number();
      feed.log.askResync("t");

      for (long number : List.of(rows, rows + 1)) {
        byte[] entry = feed.log.location().entries().get(number).orElseThrow();
        assertThatThrownBy(() -> StoredJson.read(entry, Entry.class, "it", 1))
            .hasMessageContainingAll("format version 2", "Upgrade skipprd");
      }
      assertThat(dir.resolve(feed.slices("t").get(0).segment()))
          .content(ISO_8859_1)
          .contains("{\"version\":2,");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v3/ddl-entries", "v3/ddl-summary"})
  void alterationsDropsTheJournalAndAPauseAreKept(String fixture) throws Exception {
    Log log = Log.open(copyOf(fixture));
    LogState state = log.state();
    TableSchema schema = state.table("t").schema();

    assertThat(state.tableNames()).containsExactly("t");
    assertThat(schema.columns())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly("id:long", "depot:string");
    assertThat(schema.alterations().otherKeys(Alterations.ROW, schema.columns()))
        .isEqualTo(Map.of("depot", 2, "site", 2, "pin", Alterations.NOWHERE));
    assertThat(schema.alterations().widened()).containsExactly(1);
    assertThat(schema.alterations().journal())
        .containsExactly(new Migration("1_depot", "abc", 1930816800000L));
    assertThat(List.of("old", "bare", "gone"))
        .map(log::schema)
        .allMatch(each -> each.wasForgotten() && each.lastId() == 4);
    assertThat(state.overrules("old", new Marker("other", new EntryRef(9, "x")))).isTrue();
    assertThat(state.startOf("gone")).isEqualTo(6);

    assertThatThrownBy(() -> log.startEpoch(log.nextRun())).isInstanceOf(DisabledException.class);
    new Management(log).enable();
    new TestWriter(log.location()).commit("t");
    assertThat(log.refresh().table("t").totalRows()).isEqualTo(1);
    assertThat(log.location().entries().get(state.head().number() - 2).map(StoredJson::versionOf))
        .contains(3);
  }

  @Test
  void aStoredPinIsHonoured() throws Exception {
    Clock beforeItLapses = Clock.fixed(Instant.parse("2031-01-01T00:00:00Z"), ZoneOffset.UTC);

    assertThat(Pin.live(copyOf("v1/entries"), beforeItLapses))
        .extracting(Pin.Lease::after)
        .containsExactly(6L);
  }

  private static List<String> onlyRow(LogLocation location, String table) {
    Slice slice = Log.open(location).state().table(table).commitsAfter(0).get(0).slices().get(0);
    try (SliceReader reader = new SliceReader(location, slice);
        RowBatch batch = reader.next().orElseThrow()) {
      return batch.vectors().getFieldVectors().stream()
          .map(vector -> String.valueOf(vector.getObject(0)))
          .toList();
    }
  }

  private DiskLogLocation copyOf(String fixture) throws Exception {
    Path source = Path.of(getClass().getResource("/formats/" + fixture).toURI());
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = dir.resolve(source.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    return DiskLogLocation.at(dir);
  }
}
