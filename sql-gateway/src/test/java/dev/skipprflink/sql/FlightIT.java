package dev.skipprflink.sql;

import static dev.skipprflink.sql.FlightCaller.BEARER;
import static dev.skipprflink.sql.FlightCaller.failure;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.Environment;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.sql.serve.BearerToken;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.serve.flight.FlightEndpoint;
import dev.skipprflink.sql.serve.flight.QueryLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.sql.util.TableRef;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The endpoint within this process, where its jobs and pins can be watched. */
@Timeout(300)
class FlightIT {
  private static final String TABLE = "north_hub.north_hub";
  private static final String PRODUCT = " FROM %1$s a, %1$s b, %1$s c, %1$s d".formatted(TABLE);
  private static final String ENDLESS = "SELECT a.id + b.id + c.id + d.id" + PRODUCT;
  private static final String SILENT = "SELECT max(a.id + b.id + c.id + d.id)" + PRODUCT;
  private static final List<Column> KEYED =
      List.of(Column.of(1, "id", ColumnType.LONG), Column.of(2, "v", ColumnType.LONG));

  @TempDir static Path root;
  private static TestPipeline hub;
  private static FlightEndpoint live;
  private static FlightCaller caller;

  @BeforeAll
  static void serve() {
    hub = new TestPipeline(root, "north-hub").ingest(ids(0, 600)).deliver().ingest(ids(600, 1000));
    live = start(true, QueryLimits.DEFAULT);
    caller = new FlightCaller(live.port());
  }

  @AfterAll
  static void stop() {
    caller.close();
    live.close();
    assertThat(hub.temp()).isEmptyDirectory();
  }

  @Test
  void theLogCountsOnlyWhenLive() {
    hub.namespace("fresh").ingest("{'id':1}");
    hub.namespace("keyed")
        .send(KEYED, List.of("id"), Effect.Kind.COPY, "", "{'id':1,'v':1}", "{'id':2,'v':1}")
        .deliver()
        .send(KEYED, List.of("id"), Effect.Kind.CHANGE, "u", "{'id':2,'v':5}")
        .deliver()
        .send(KEYED, List.of("id"), Effect.Kind.CHANGE, "di", "{'id':1}", "{'id':3,'v':70}");
    String sums =
        "SELECT count(*), sum(id) FROM skippr.North_Hub.north_hub UNION ALL SELECT count(*), sum(v) FROM north_hub.keyed";
    TableRef keyed = TableRef.of(null, "north_hub", "keyed");

    assertThat(caller.rows(sums)).containsExactlyInAnyOrder("1000|499500", "2|75");
    assertThat(caller.rows("SHOW TABLES FROM north_hub")).contains("north_hub|fresh");
    assertThat(caller.rows(caller.sql.getPrimaryKeys(keyed, BEARER)))
        .containsExactly("skippr|north_hub|keyed|id|1|null");
    FlightInfo stale = caller.plan("SELECT * FROM north_hub.fresh");
    hub.namespace("fresh").ingest("{'id':2,'late':true}");
    assertThat(failure(() -> caller.rows(stale))).startsWith("UNAVAILABLE: The columns of a table");

    try (FlightEndpoint committed = start(false, QueryLimits.DEFAULT);
        FlightCaller other = new FlightCaller(committed.port())) {
      assertThat(other.rows(sums)).containsExactlyInAnyOrder("600|179700", "2|6");
      assertThat(other.rows(other.sql.getPrimaryKeys(keyed, BEARER)))
          .containsExactly("skippr|north_hub|keyed|id|1|null");
      assertThat(other.failure("SELECT * FROM north_hub.fresh"))
          .isEqualTo(
              "NOT_FOUND: Table north_hub.fresh not found. The tables of north_hub are: keyed, north_hub.");
    }
  }

  @Test
  void clientsTablesAreReadWithTheirDeletesAndWithinTheWarehouse() throws IOException {
    UUID ref = new UUID(1, 2);
    ClientTable notes =
        create(
            TableIdentifier.of("team.a", "Notes"),
            new Schema(
                List.of(
                    required(1, "n", Types.LongType.get()),
                    optional(2, "Ref", Types.UUIDType.get()),
                    optional(
                        3,
                        "sizes",
                        Types.MapType.ofOptional(
                            4, 5, Types.StringType.get(), Types.IntegerType.get()))),
                Set.of(1)),
            2);
    DataFile file =
        notes.append(List.of(List.of(1L), List.of(2L), List.of(3L, ref, Map.of("a", 4))));
    notes.deleteAt(file, 0);
    notes.deleteWhere("n", 2L);
    assertThat(caller.rows("SELECT * FROM team.a.notes"))
        .containsExactly("3|" + ref + "|[{\"key\":\"a\",\"value\":4}]");
    assertThat(caller.rows("DESCRIBE \"team.a\".notes"))
        .containsExactly("n|BIGINT", "Ref|STRING", "sizes|MAP<STRING, INT>");
    assertThat(caller.rows(caller.sql.getPrimaryKeys(TableRef.of(null, "team.a", "Notes"), BEARER)))
        .containsExactly("skippr|team.a|Notes|n|1|null");

    create(
            TableIdentifier.of("team", "fine"),
            new Schema(
                optional(1, "n", Types.LongType.get()),
                optional(2, "seen", Types.TimestampNanoType.withZone())),
            3)
        .append(List.of(List.of(7L)));
    assertThat(caller.rows("SELECT n FROM team.fine")).containsExactly("7");
    for (String columns : List.of("*", "n, seen")) {
      assertThat(caller.failure("SELECT " + columns + " FROM team.fine"))
          .isEqualTo(
              "UNIMPLEMENTED: The types of these columns of team.fine are not supported yet: seen (timestamptz_ns). Name the other columns, in place of *.");
    }

    Path outside =
        Files.copy(Path.of(file.location().replace("file:", "")), root.resolve("a.parquet"));
    notes
        .table()
        .newAppend()
        .appendFile(
            DataFiles.builder(notes.table().spec()).copy(file).withPath(outside.toString()).build())
        .commit();
    assertThat(caller.failure("SELECT * FROM team.a.notes")).startsWith("UNAUTHORIZED: The file");
    assertThat(caller.failure("SELECT * FROM \"../lake/team\".fine")).startsWith("NOT_FOUND");
  }

  @Test
  void aTableOfSeveralPipelinesIsNotShownWithOnlyOneLog(@TempDir Path other) {
    List<Pipeline> both =
        Stream.of("a-b", "a.b")
            .map(name -> new TestPipeline(other, name).ingest("{'id':1}").pipeline())
            .toList();
    try (FlightEndpoint shared = start(both, true, QueryLimits.DEFAULT);
        FlightCaller client = new FlightCaller(shared.port())) {
      assertThat(client.failure("SELECT * FROM a_b.a_b"))
          .startsWith("UNIMPLEMENTED: Several pipelines fill a_b.a_b (a-b, a.b)");
    }
  }

  @Test
  void failuresHaveAStatusAndAMessage() throws Exception {
    assertThat(caller.failure("SELECT idd FROM " + TABLE))
        .startsWith("INVALID_ARGUMENT: At line 1, column 8: ")
        .endsWith("Did you mean id?");
    assertThat(caller.failure("SELECT 1 / id FROM " + TABLE))
        .startsWith("INVALID_ARGUMENT: Division by zero.");
    assertThat(caller.failure("SELECT * FROM north_hub"))
        .startsWith("NOT_FOUND: Table north_hub not found. Over Flight SQL, a table is <iceberg");
    assertThat(caller.failure("SELECT * FROM a." + "é".repeat(20_000)))
        .startsWith("NOT_FOUND: Table a.éé")
        .endsWith("é...");
    assertThat(caller.failure("RESET PIPELINE \"north-hub\""))
        .startsWith("UNAUTHORIZED: Flight SQL is read-only");
    assertThat(failure(() -> caller.sql.executeUpdate("DELETE FROM " + TABLE, BEARER)))
        .startsWith("UNAUTHORIZED: Flight SQL is read-only");
    assertThat(caller.rows("EXPLAIN SELECT id FROM " + TABLE))
        .anyMatch(line -> line.contains("north_hub"));
    assertThat(hub.logFiles("pins")).isEmpty();
  }

  @Test
  void twentyClientsAtOnceGetTheirOwnAnswersFromFourClusters() throws Exception {
    CyclicBarrier together = new CyclicBarrier(20);
    List<Callable<List<String>>> clients = new ArrayList<>();
    for (int client = 0; client < 20; client++) {
      String query = "SELECT id FROM " + TABLE + " WHERE id % 20 = " + client;
      clients.add(
          () -> {
            try (FlightCaller own = new FlightCaller(live.port())) {
              together.await();
              return own.rows(query);
            }
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<List<String>>> answers = threads.invokeAll(clients);
    threads.shutdown();

    for (int client = 0; client < 20; client++) {
      assertThat(answers.get(client).get())
          .containsExactlyInAnyOrderElementsOf(
              Stream.iterate(client, id -> id < 1000, id -> id + 20).map(String::valueOf).toList());
    }
    assertThat(hub.temp().toFile().list()).hasSizeBetween(2, 4);
    assertThat(hub.logFiles("pins")).isEmpty();
  }

  @Test
  void aClientThatLeavesOrCancelsFreesItsJobAndItsPin() throws Exception {
    FlightInfo endless = caller.plan(ENDLESS);
    assertThat(hub.logFiles("pins")).as("a ticket holds nothing").isEmpty();

    FlightStream reading = caller.open(endless);
    assertThat(reading.next()).isTrue();
    awaitHeld();
    reading.cancel("enough", null);
    awaitFreed();

    try (FlightCaller stalled = new FlightCaller(live.port())) {
      assertThat(stalled.open(endless).next()).isTrue();
      await(FlightIT::isWaitingForAClient);
      awaitHeld();
    }
    awaitFreed();

    CancelFlightInfoRequest silent = new CancelFlightInfoRequest(caller.plan(SILENT));
    FlightStream waiting = caller.open(silent.getInfo());
    awaitHeld();
    assertThat(caller.sql.cancelFlightInfo(silent, BEARER).getStatus())
        .isEqualTo(CancelStatus.CANCELLING);
    assertThat(failure(waiting::next)).isEqualTo("CANCELLED: The query was cancelled.");
    assertThat(hub.logFiles("pins")).isEmpty();
    awaitFreed();
  }

  @Test
  void pastTheLimitsAQueryWaitsIsRefusedOrIsEnded() throws Exception {
    FlightEndpoint narrow = start(true, new QueryLimits(1, 1, Duration.ofMillis(200)));
    try (FlightCaller other = new FlightCaller(narrow.port())) {
      FlightInfo endless = other.plan(ENDLESS);
      FlightInfo silent = other.plan(SILENT);
      FlightStream running = other.open(silent);
      awaitHeld();
      FlightStream queued = other.open(endless);
      await(() -> isIn("take", "Lanes"));
      assertThat(failure(() -> other.rows(endless)))
          .isEqualTo(
              "RESOURCE_EXHAUSTED: The server is busy: 1 queries run, and 1 wait. Try again later.");
      assertThat(hub.logFiles("pins")).hasSize(1);

      running.cancel("enough", null);
      assertThat(queued.next()).isTrue();
      awaitFreed();
      assertThat(failure(() -> FlightCaller.rest(queued)))
          .startsWith("TIMED_OUT: The query was ended");

      FlightStream last = other.open(silent);
      awaitHeld();
      narrow.close();
      assertThat(failure(last::next)).isEqualTo("UNAVAILABLE: The server is stopping.");
      awaitFreed();
    } finally {
      narrow.close();
    }
  }

  private static FlightEndpoint start(boolean isLive, QueryLimits limits) {
    return start(List.of(hub.namespace("north_hub").pipeline()), isLive, limits);
  }

  private static FlightEndpoint start(
      List<Pipeline> pipelines, boolean isLive, QueryLimits limits) {
    Configuration flink = FlinkProfiles.local();
    flink.setString("io.tmp.dirs", hub.temp().toString());

    return FlightEndpoint.start(
        BindAddress.parse("--flight-bind", "127.0.0.1:0"),
        BearerToken.from(Environment.of(Map.of("TOKEN", FlightCaller.TOKEN)), "TOKEN"),
        Optional.empty(),
        new FlightEndpoint.Settings(ServedLake.of(pipelines), isLive, flink, "1"),
        limits);
  }

  private static ClientTable create(TableIdentifier name, Schema schema, int version) {
    return ClientTable.create(root.resolve("lake"), name, schema, version);
  }

  private static String[] ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{'id':" + id + "}").toArray(String[]::new);
  }

  private static void awaitHeld() throws Exception {
    await(() -> hub.logFiles("pins").size() == 1 && isIn("doRun", "taskmanager.Task"));
  }

  private static void awaitFreed() throws Exception {
    await(() -> hub.logFiles("pins").isEmpty() && !isIn("doRun", "taskmanager.Task"));
  }

  /** The endpoint sends no more, and has made the job wait too. */
  private static boolean isWaitingForAClient() {
    return isIn("awaitClient", "ResultStream") && isIn("put", "ResultChannel");
  }

  /** Whether any thread of this process is within the method. */
  private static boolean isIn(String method, String type) {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(
            frame ->
                frame.getMethodName().equals(method) && frame.getClassName().endsWith("." + type));
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20); // The class has a timeout.
    }
  }
}
