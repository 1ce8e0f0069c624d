package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.flink.EmbeddedCluster;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.sql.catalog.SkipprCatalog;
import dev.skipprflink.sql.engine.QuerySettings;
import dev.skipprflink.sql.table.Pipelines;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog in sessions that have Flink's own settings, and none of ours. */
class CatalogIT {
  private static final List<Column> COLUMNS =
      List.of(Column.of(1, "id", ColumnType.LONG), Column.of(2, "v", ColumnType.LONG));
  private static final List<String> KEY = List.of("id");

  private static EmbeddedCluster cluster;

  @TempDir Path root;

  @BeforeAll
  static void startCluster() {
    Configuration settings = QuerySettings.memory(2);
    settings.addAll(FlinkProfiles.local());
    settings.removeKey("skippr.rest.access");
    settings.setString("parallelism.default", "2");
    cluster = new EmbeddedCluster(settings, 1);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void aBatchSessionSeesEachRowOnce() throws Exception {
    TestPipeline events = new TestPipeline(root, "events");
    events
        .ingest("{'a':9,'n':1,'r':{'s':'x','d':1.5},'z':'2031-03-09T08:00:00Z'}")
        .deliver()
        .reclaim();
    events.ingest("{'a':8,'n':2,'r':{'s':'y','d':2.5},'z':'2031-03-09T10:00:00Z'}").deliver();
    events.ingest("{'a':1,'n':3,'r':{'s':'y','d':3.5},'z':'2031-03-09T12:00:00Z'}");
    TestPipeline keyed = new TestPipeline(root, "keyed");
    keyed
        .send(
            COLUMNS,
            KEY,
            Effect.Kind.COPY,
            "",
            "{'id':1,'v':1}",
            "{'id':2,'v':1}",
            "{'id':3,'v':1}")
        .deliver()
        .send(
            COLUMNS, KEY, Effect.Kind.CHANGE, "dui", "{'id':1}", "{'id':2,'v':5}", "{'id':4,'v':1}")
        .send(COLUMNS, KEY, Effect.Kind.CHANGE, "u", "{'id':4,'v':7}");
    StreamTableEnvironment sql =
        session(
            Map.of("execution.runtime-mode", "batch", "table.local-time-zone", "Asia/Tokyo"),
            events,
            keyed);

    // Flink merges scans that differ only in their columns. Half past six in Tokyo is 09:30 UTC.
    assertThat(
            rows(
                sql.sqlQuery(
                    """
                    SELECT 'all', count(*) FROM events
                    UNION ALL SELECT 'n', n FROM events WHERE n > 1
                    UNION ALL SELECT 'a', a FROM events WHERE n > 1
                    UNION ALL SELECT r.s, n FROM events WHERE r.d < 2
                    UNION ALL SELECT 'late', n FROM events
                      WHERE z > CAST('2031-03-09 18:30:00' AS TIMESTAMP_LTZ(6))
                    UNION ALL SELECT 'join', e.a * k.v FROM events e JOIN keyed.keyed k ON e.n = k.id WHERE k.id > 1
                    UNION ALL SELECT 'keyed', id * 10 + v FROM keyed.keyed
                    """)))
        .containsExactlyInAnyOrder(
            "all|3",
            "n|2",
            "n|3",
            "a|8",
            "a|1",
            "x|1",
            "late|2",
            "late|3",
            "join|40",
            "join|1",
            "keyed|25",
            "keyed|31",
            "keyed|47");
    awaitNoPin(events);
    awaitNoPin(keyed);
    assertThat(sql.explainSql("SELECT r.d FROM events WHERE n > 1"))
        .contains("filter=[>(n, 1)]", "project=[n, r]");
    assertThat(events.logFiles("pins")).isEmpty();
    assertThat(sql.listDatabases()).containsExactly("events", "keyed");
    assertThat(sql.listTables()).containsExactly("_dl_events", "events");
    for (String change :
        List.of(
            "INSERT INTO keyed.keyed VALUES (1, 2)",
            "CREATE TABLE t (n INT)",
            "CREATE VIEW v AS SELECT 1",
            "ALTER TABLE events DROP a",
            "DROP TABLE events",
            "DROP DATABASE keyed CASCADE")) {
      assertThatThrownBy(() -> sql.executeSql(change))
          .as(change)
          .hasStackTraceContaining("The catalog 'lake' is read-only.");
    }
  }

  @Test
  void aPlanHoldsNoRowsAndItsJobReadsThoseOfItsOwnStart() throws Exception {
    TestPipeline p =
        new TestPipeline(root, "p")
            .apply("[{'name':'n','type':'long'},{'name':'small','type':'int'}]");
    p.ingest("{'n':1,'small':1}");
    StreamTableEnvironment sql = session(Map.of("execution.runtime-mode", "batch"), p);
    Table kept = sql.sqlQuery("SELECT n FROM p");
    Table widened = sql.sqlQuery("SELECT small FROM p");

    p.deliver().reclaim();
    assertThat(p.logFiles("segments")).isEmpty();
    p.apply("[{'name':'n','type':'long'},{'name':'small','type':'long'}]");
    p.ingest("{'n':2,'small':5000000000,'late':true}");

    assertThat(rows(kept)).containsExactlyInAnyOrder("1", "2");
    assertThatThrownBy(() -> rows(widened))
        .hasStackTraceContaining("The columns of p.p have changed since the query was planned.");
    assertThat(sql.from("p").getResolvedSchema().getColumnNames()).contains("late");

    Files.delete(p.location().localPath().orElseThrow().resolve(p.logFiles("segments").get(0)));
    assertThatThrownBy(() -> rows(kept)).hasStackTraceContaining("the file is missing. Restore it");
    awaitNoPin(p);
    Files.move(root.resolve("data"), root.resolve("elsewhere"));
    assertThatThrownBy(() -> rows(kept)).hasStackTraceContaining("The job cannot find the log");
  }

  @Test
  void aStreamingJobEndsAndGoesOnFromACheckpointWhileRowsAreReclaimed() throws Exception {
    TestPipeline p = new TestPipeline(root, "p");
    for (int part = 0; part < 4; part++) {
      p.ingest(
          IntStream.range(part * 2000, part * 2000 + 2000)
              .mapToObj(n -> "{'n':" + n + "}")
              .toArray(String[]::new));
      if (part == 0) {
        p.deliver().reclaim();
      }
    }
    StreamTableEnvironment sql =
        session(
            Map.of(
                "parallelism.default", "1",
                "execution.checkpointing.interval", "50 ms",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.delay", "10 ms"),
            p);
    FailOnce.before = () -> p.deliver().reclaim();

    List<Long> read =
        sql.toDataStream(sql.from("p")).map(new FailOnce(), Types.LONG).executeAndCollect(20_000);

    assertThat(FailOnce.before).isNull();
    assertThat(read).isEqualTo(LongStream.range(0, 8000).boxed().toList());
    awaitNoPin(p);
    assertThat(p.reclaim().logFiles("segments")).isEmpty();
  }

  @Test
  void aRestoredJobReadsTheRowsOfItsFirstStartOrFails() throws Exception {
    TestPipeline p = new TestPipeline(root, "p");
    p.ingest(IntStream.range(0, 20_000).mapToObj(n -> "{'n':" + n + "}").toArray(String[]::new));
    p.ingest("{'n':20000}");
    Noted.slow = true;
    JobClient first = noting(p, Map.of());
    assertThat(Noted.STARTED.await(2, TimeUnit.MINUTES)).isTrue();
    String savepoint =
        first
            .stopWithSavepoint(false, p.temp().toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    awaitNoPin(p);
    Noted.slow = false;
    Map<String, String> restoring = Map.of("execution.state-recovery.path", savepoint);

    p.ingest("{'n':-1}");
    noting(p, restoring).getJobExecutionResult().get();
    assertThat(List.copyOf(Noted.ROWS))
        .isEqualTo(LongStream.rangeClosed(0, 20_000).boxed().toList());

    awaitNoPin(p);
    p.deliver().reclaim();
    assertThatThrownBy(() -> noting(p, restoring).getJobExecutionResult().get())
        .hasStackTraceContaining("the file is missing, since its rows were delivered");
  }

  private JobClient noting(TestPipeline pipeline, Map<String, String> given) throws Exception {
    Map<String, String> settings = new HashMap<>(given);
    settings.put("parallelism.default", "1");
    StreamTableEnvironment sql = session(settings, pipeline);
    return sql.toDataStream(sql.from("p"))
        .map(new Noted(), Types.LONG)
        .getExecutionEnvironment()
        .executeAsync();
  }

  private static final class Noted implements MapFunction<Row, Long> {
    private static final long serialVersionUID = 1L;
    static final Queue<Long> ROWS = new ConcurrentLinkedQueue<>();
    static final CountDownLatch STARTED = new CountDownLatch(1);
    static volatile boolean slow;

    @Override
    public Long map(Row row) throws InterruptedException {
      Long n = row.getFieldAs("n");
      ROWS.add(n);
      STARTED.countDown();
      Thread.sleep(slow ? 10 : 0);
      return n;
    }
  }

  /** Reads slowly until a checkpoint holds some of its rows, and then fails. */
  private static final class FailOnce implements MapFunction<Row, Long>, CheckpointListener {
    private static final long serialVersionUID = 1L;
    static volatile Runnable before;

    private int checkpoints;
    private boolean reads;

    @Override
    public Long map(Row row) throws InterruptedException {
      reads = true;
      if (before != null && checkpoints >= 2) {
        before.run();
        before = null;
        throw new IllegalStateException("a fault of the test's");
      } else if (before != null) {
        Thread.sleep(10);
      }
      return row.getFieldAs("n");
    }

    @Override
    public void notifyCheckpointComplete(long id) {
      checkpoints += reads ? 1 : 0;
    }
  }

  @SuppressWarnings("deprecation") // Its successor needs a config file, and so a source.
  private StreamTableEnvironment session(Map<String, String> given, TestPipeline... pipelines) {
    URI rest = cluster.flink().getRestAddress().join();
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "execution.target",
                "remote",
                "rest.address",
                rest.getHost(),
                "rest.port",
                Integer.toString(rest.getPort()),
                "parallelism.default",
                "2"));
    given.forEach(settings::setString);
    Map<String, Pipeline> byName = new LinkedHashMap<>();
    Stream.of(pipelines).map(TestPipeline::pipeline).forEach(one -> byName.put(one.name(), one));
    StreamTableEnvironment sql =
        StreamTableEnvironment.create(
            new StreamExecutionEnvironment(settings),
            EnvironmentSettings.newInstance().withConfiguration(settings).build());
    sql.registerCatalog(
        "lake",
        new SkipprCatalog("lake", new Pipelines(List.copyOf(byName.keySet()), byName::get)));
    sql.useCatalog("lake");
    return sql;
  }

  private static List<String> rows(Table table) {
    return CollectionUtil.iteratorToList(table.execute().collect()).stream()
        .map(
            row ->
                IntStream.range(0, row.getArity())
                    .mapToObj(at -> String.valueOf(row.getField(at)))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  /** Flink closes an enumerator in the background. A pin that is still renewed never goes. */
  private static void awaitNoPin(TestPipeline pipeline) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!pipeline.logFiles("pins").isEmpty()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMinutes(1));
      Thread.sleep(20);
    }
  }
}
