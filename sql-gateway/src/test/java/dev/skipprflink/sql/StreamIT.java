package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.job.schema.SchemaEdit;
import dev.skipprflink.job.schema.SchemaJson;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each step of a {@link TestPipeline} is a new run, so the writer restarts all the time. */
@Timeout(300)
class StreamIT {
  private static final List<Column> COLUMNS =
      List.of(Column.of(1, "id", ColumnType.LONG), Column.of(2, "v", ColumnType.LONG));
  private static final List<String> KEY = List.of("id");

  private TestPipeline pipeline;
  private SqlSession session;

  @BeforeEach
  void open(@TempDir Path root) {
    pipeline = new TestPipeline(root, "p");
    session = TestPipeline.session(pipeline).warm();
  }

  @AfterEach
  void noPinIsLeft() throws IOException {
    session.close();
    assertThat(pipeline.logFiles("pins")).isEmpty();
  }

  @Test
  void itShowsOnlyLaterRowsAndEndsAtItsLimit() {
    pipeline
        .ingest("{'id':1,'order':'a','dims':{'h':9}}")
        .deliver()
        .ingest("{'id':2,'dims':{'h':9}}");
    QueryResult result =
        session.execute("stream id + 1 AS next, order, p.dims.h FROM p WHERE dims.h > 5 LIMIT 2;");
    pipeline
        .ingest("{'id':3,'dims':{'h':1}}", "{'id':4,'order':'b','dims':{'h':6},'late':true}")
        .ingest("{'id':5,'dims':{'h':7}}", "{'id':6,'dims':{'h':8}}");

    assertThat(result.header()).containsExactly("next", "order", "h");
    assertThat(TestPipeline.lines(result)).containsExactly("5|b|6", "6|null|7");
    assertThat(TestPipeline.lines(session.execute("SELECT count(*) FROM p"))).containsExactly("6");
  }

  @Test
  void itMissesNothingWhileRowsAreDeliveredAndReclaimedAndThenLetsThemGo() throws Exception {
    pipeline.ingest("{'id':-1}");
    Random random = new Random(20310309);
    List<String> sent = new ArrayList<>();
    try (QueryResult result = session.execute("STREAM id FROM p")) {
      // Nothing is taken yet, so the job falls behind by more than its buffers hold.
      for (int commit = 0; commit < 20; commit++) {
        String[] rows = new String[1 + random.nextInt(20)];
        for (int row = 0; row < rows.length; row++) {
          rows[row] = "{'id':" + sent.size() + "}";
          sent.add(Integer.toString(sent.size()));
        }
        pipeline.ingest(rows).deliver().reclaim();
      }
      for (String id : sent) {
        assertThat(TestPipeline.line(result.rows().next())).isEqualTo(id);
      }
      while (!pipeline.reclaim().logFiles("segments").isEmpty()) {
        Thread.sleep(20);
      }
    }
  }

  @Test
  void eachChangeOfAKeyedTableCarriesItsKind() {
    pipeline.send(COLUMNS, KEY, Effect.Kind.COPY, "", "{'id':1,'v':1}");
    QueryResult all = session.execute("STREAM * FROM p LIMIT 4");
    QueryResult some = session.execute("STREAM id FROM p WHERE _change <> 'update' LIMIT 3");
    pipeline
        .send(
            COLUMNS, KEY, Effect.Kind.CHANGE, "iud", "{'id':2,'v':2}", "{'id':2,'v':3}", "{'id':1}")
        .send(COLUMNS, List.of(), Effect.Kind.TRUNCATE, "");

    assertThat(all.header()).containsExactly("_change", "id", "v");
    assertThat(some.header()).containsExactly("_change", "id");
    assertThat(TestPipeline.lines(all))
        .containsExactly("insert|2|2", "update|2|3", "delete|1|null", "truncate|null|null");
    assertThat(TestPipeline.lines(some)).containsExactly("insert|2", "delete|1", "truncate|null");
  }

  @Test
  void aCancelledStreamEndsWithoutAnError() {
    AtomicBoolean cancelled = new AtomicBoolean();
    QueryResult result = session.execute("STREAM id FROM " + loaded(), cancelled::get);
    cancelled.set(true);

    assertThat(TestPipeline.lines(result)).isEmpty();
  }

  @Test
  void aCountIsRefused() {
    assertThatThrownBy(() -> session.execute("STREAM count(*) FROM " + loaded()))
        .isInstanceOf(SkipprException.class)
        .hasMessageStartingWith("STREAM shows each row as it arrives");
  }

  @Test
  void aWidenedColumnEndsOnlyTheStreamsThatReadIt() {
    pipeline.declare(Column.of(1, "id", ColumnType.LONG), Column.of(2, "v", ColumnType.INT));
    QueryResult wide = session.execute("STREAM v FROM p");
    QueryResult other = session.execute("STREAM id FROM p LIMIT 1");
    pipeline.declare(COLUMNS.toArray(Column[]::new)).ingest("{'id':1,'v':5000000000}");

    assertThat(TestPipeline.lines(other)).containsExactly("1");
    assertEnds(wide, "the column v has another type now");
  }

  @Test
  void itOutlivesARenameAndEndsWhenItsColumnIsDroppedOrReplaced() {
    pipeline.ingest("{'id':1,'pin':1,'v':1}");
    QueryResult renamed = session.execute("STREAM id FROM p LIMIT 1");
    QueryResult dropped = session.execute("STREAM pin FROM p");
    QueryResult replaced = session.execute("STREAM v FROM p");

    session.execute("ALTER TABLE p RENAME COLUMN id TO no").close();
    session.execute("ALTER TABLE p DROP COLUMN pin").close();
    Log.open(pipeline.location())
        .evolve(
            "p",
            saved ->
                SchemaEdit.apply(
                        saved,
                        SchemaJson.parse("[{\"name\":\"v\",\"type\":\"string\"}]", "p"),
                        true)
                    .schema());
    pipeline.ingest("{'id':2,'pin':2,'v':2}");

    assertThat(TestPipeline.lines(renamed)).containsExactly("2");
    assertEnds(dropped, "the column pin was dropped or merged");
    assertEnds(replaced, "the column v has another type now");
  }

  @Test
  void rowsThatAreWrittenAgainAreNotShownAsNew() {
    try (StatementTables tables =
            new StatementTables(new Pipelines(List.of("p"), name -> pipeline.pipeline()));
        LogTail tail = tables.follow(tables.resolve(List.of(loaded())))) {
      Log log = Log.open(pipeline.location());
      List<Slice> same = log.state().table("p").commitsAfter(0).get(0).slices();
      log.refit(
          log.schemas(),
          new Change.Refitted(log.startEpoch(log.nextRun()), "p", Schemas.NONE, same));

      assertThatThrownBy(() -> tail.next(Set.of())).hasMessageContaining("written again");
    }
  }

  @Test
  void aResetEndsIt() {
    QueryResult result = session.execute("STREAM id FROM " + loaded());
    session.execute("RESET PIPELINE p").close();

    assertEnds(result, "its pipeline was reset");
  }

  @Test
  void aDeleteIsNeverShownWithoutItsKind() {
    pipeline.declare(COLUMNS.toArray(Column[]::new));
    QueryResult result = session.execute("STREAM id FROM p");
    pipeline.send(COLUMNS, KEY, Effect.Kind.CHANGE, "d", "{'id':1}");

    assertEnds(result, "the table now has a key");
  }

  @Test
  void aLapsedPinIsAnErrorAndNoGap() throws IOException {
    try (StatementTables tables =
            new StatementTables(new Pipelines(List.of("p"), name -> pipeline.pipeline()));
        LogTail tail = tables.follow(tables.resolve(List.of(loaded())))) {
      pipeline.location().blobs().deleteAll(pipeline.logFiles("pins"));
      pipeline.ingest("{'id':2}").deliver().reclaim().ingest("{'id':3}");

      assertThatThrownBy(() -> tail.next(Set.of())).hasMessageContaining("have left the log");
    }
  }

  private String loaded() {
    pipeline.ingest("{'id':1}");
    return "p";
  }

  private static void assertEnds(QueryResult result, String reason) {
    assertThatThrownBy(() -> TestPipeline.lines(result))
        .isInstanceOf(SkipprException.class)
        .hasMessageStartingWith("The STREAM of p.p has ended, because " + reason);
  }
}
