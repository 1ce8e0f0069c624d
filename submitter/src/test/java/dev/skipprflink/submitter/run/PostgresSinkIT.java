package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Refusal;
import dev.skipprflink.job.connector.SinkSnapshot;
import dev.skipprflink.servers.PostgresServer;
import dev.skipprflink.servers.ServerProcess;
import dev.skipprflink.servers.TestDatabase;
import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostgresSinkIT extends SinkContract {

  private final TestDatabase target = PostgresServer.shared().newDatabase();
  private int port = target.port();
  private String moreKeys = "";

  @Override
  String sink(String place) {
    variables.put("TARGET", target.password());
    return "Postgres: {host: 127.0.0.1, port: "
        + port
        + ", user: postgres, password: \"${TARGET}\", database: "
        + target.name()
        + ", schema: "
        + place
        + moreKeys
        + "}";
  }

  @Override
  List<String> rows(String place, String table, String... columns) {
    String values =
        Stream.of(columns)
            .map(
                path -> {
                  String[] steps = path.split("\\.", 2);
                  return '"'
                      + steps[0].replace("\"", "\"\"")
                      + '"'
                      + (steps.length == 1 ? "" : " #>> '{" + steps[1].replace('.', ',') + "}'");
                })
            .collect(Collectors.joining(", "));
    return target.rows("SELECT " + values + " FROM " + place + "." + table);
  }

  @Override
  void assertNothingIsLeftOver() {
    assertThat(
            target.rows(
                "SELECT relname FROM pg_class WHERE relname LIKE '%stage%' UNION SELECT record FROM raw._skippr_refused"))
        .isEmpty();
  }

  @Override
  List<String> steps() {
    return Stream.concat(super.steps().stream(), Stream.of("refusals", "forgetRefusals")).toList();
  }

  @Override
  List<String> refusedLines() {
    return List.of("{'id':-1,'note':'a\\u0000'}");
  }

  @Test
  void eachTypeKeepsItsValues() throws IOException {
    configure(FILES, "");
    Files.writeString(
        folder.resolve("schema.json"),
        """
        {"fields":[{"name":"i","type":"int"},{"name":"f","type":"float"},{"name":"w","type":"decimal(38,5)"},
        {"name":"b","type":"binary"},{"name":"tm","type":"time"}]}""");
    assertThat(run("metadata apply --pipeline p --namespace p --schema schema.json").exitCode())
        .isZero();
    feed(
        "{'i':-2147483648,'f':0.1,'w':-123456789012345678901234567890123.00001,'b':'AP8=','tm':'23:59:59.999999','n':9007199254740993,'d':-1e-300,'ok':true,'s':'é😀\\\\u0000\\n','day':'0001-01-01','t':'1969-12-31T23:59:59.999999','z':'2031-03-09T10:00:00.000001+01:00','r':{'l':[[1],[],null],'s':'\\\\u0000'}}",
        "{'w':0}",
        "{'w':0.0001}",
        "{'w':10000}");
    sync();

    assertThat(
            target.rows(
                "SELECT i, f, w, b, tm, n, d, ok, s, day, t, z AT TIME ZONE 'UTC', r FROM raw.p WHERE ok"))
        .containsExactly(
            "-2147483648|0.1|-123456789012345678901234567890123.00001|\\x00ff|23:59:59.999999|9007199254740993|-1e-300|t|é😀\\u0000\n|0001-01-01|1969-12-31 23:59:59.999999|2031-03-09 09:00:00.000001|{\"l\": [[1], [], null], \"s\": \"\\\\u0000\"}");
    assertThat(target.rows("SELECT w FROM raw.p WHERE ok IS NULL"))
        .containsExactly("0.00000", "0.00010", "10000.00000");

    sql("ALTER TABLE p ALTER COLUMN i TYPE BIGINT").quietly();
    assertThat(target.rows("SELECT pg_typeof(i), pg_typeof(r), pg_typeof(z) FROM raw.p WHERE ok"))
        .containsExactly("bigint|jsonb|timestamp with time zone");
    assertThat(sql("ALTER TABLE p RENAME COLUMN r.s TO text").refusal(1))
        .contains("inside the jsonb column 'r'", "not supported yet");
    target.run("CREATE VIEW raw.v AS SELECT n FROM raw.p");
    assertThat(sql("ALTER TABLE p DROP COLUMN n").refusal(1))
        .contains("other objects depend on it");
    assertThat(sql("DROP TABLE p").refusal(1)).contains("other objects depend on it");
    assertThat(log().table("p").schema().fieldPaths()).containsValues("n", "r.s");
  }

  @Test
  void namesThatPostgresWouldConfuseStayApart() throws IOException {
    String stem = "ß".repeat(40);
    configure(FILES, ", transform: {namespace_fields: k}");
    feed(
        "{'k':'"
            + "t".repeat(70)
            + "a','ref':1,'Ref':2,'ctid':3,'"
            + stem
            + "a':4,'"
            + stem
            + "b':5}",
        "{'k':'" + "t".repeat(70) + "b'}",
        "{'k':'_skippr_progress'}");
    sync();

    List<String> tables = target.rows("SELECT relation FROM raw._skippr_progress ORDER BY name");
    assertThat(tables).hasSize(3).doesNotHaveDuplicates().doesNotContain("raw._skippr_progress");
    assertThat(target.rows("SELECT ref, ref_2, ctid_2 FROM " + tables.get(1)))
        .containsExactly("1|2|3");
    assertThat(target.rows("SELECT * FROM " + tables.get(1)))
        .singleElement()
        .asString()
        .endsWith("|1|2|3|4|5");
  }

  @Test
  void aRefusedRowIsADeadletterAndItsNeighboursLand() throws IOException {
    target.run(
        "CREATE SCHEMA raw",
        "CREATE TABLE raw.p (id int UNIQUE CHECK (id <> 300), hub varchar(4), own serial)");
    configure(
        FILES,
        ", transform: {aggregates: [{id: all, key_fields: [hub], measures: {rows: {count: '*'}}}]}");
    feed(
        Stream.concat(
                IntStream.range(0, 600).mapToObj(id -> "{'id':" + id + ",'hub':'York'}"),
                Stream.of(
                    "{'id':7,'hub':'York'}",
                    "{'id':4294967296,'hub':'York'}",
                    "{'id':601,'hub':'Leeds'}",
                    "{'id':602,'hub':'York','r':{'s':'\\u0000'}}"))
            .toArray(String[]::new));

    Outcome synced = run("sync --once");

    assertThat(synced.out()).contains("599 rows landed, 5 deadletters");
    assertThat(target.rows("SELECT count(DISTINCT id), count(own) FROM raw.p"))
        .containsExactly("599|599");
    assertThat(run("deadletters list").quietly())
        .contains(
            "5 REFUSED_BY_SINK",
            "violates check constraint",
            "duplicate key",
            "integer out of range",
            "value too long",
            "{\"id\":601,\"hub\":\"Leeds\"",
            "Field 'r' has the character U+0000");
    assertThat(run("verify").exitCode()).isZero();
    assertThat(sql("SHOW AGGREGATES FOR p").quietly()).contains("\"York\",\"603\"");
    assertThat(sql("SHOW PIPELINE p").quietly()).doesNotContain("refused");
    run("deadletters replay");
    assertThat(log().table("_dl_p").openRows()).isEqualTo(5);

    target.run("DELETE FROM raw.p WHERE id = 1");
    assertThat(run("verify").out()).contains("1 row too few");
    configure(
        FILES,
        ", transform: {aggregates: [{id: other, key_fields: [id], measures: {rows: {count: '*'}}}]}");
    assertThat(sql("SHOW AGGREGATES FOR p").refusal(1)).contains("must be built from all rows");
  }

  @Test
  void aTableThatItDidNotMakeIsUsedOnlyIfItFits() throws IOException {
    target.run(
        "CREATE SCHEMA raw",
        "CREATE TABLE raw.p (x numeric(5,1), own text NOT NULL)",
        "INSERT INTO raw.p VALUES (1, 'a')");
    configure(FILES, "");
    feed("{'x':0.25}");
    assertThat(run("sync --once").refusal(1)).contains("raw.p", "adopt: true");

    moreKeys = ", adopt: true";
    configure(FILES, "");
    assertThatThrownBy(this::sync)
        .hasMessageContaining("'x' is numeric(5,1), and the rows have double precision");
    target.run("ALTER TABLE raw.p ALTER x TYPE float8");
    assertThatThrownBy(this::sync).hasMessageContaining("'own' is NOT NULL");
    target.run("ALTER TABLE raw.p ALTER own SET DEFAULT 'b'");
    sync();
    assertThat(rows("raw", "p", "x", "own")).containsExactly("1|a", "0.25|b");

    target.run("DROP TABLE raw.p", "CREATE TABLE raw.p (x float8)");
    assertThat(run("sync --once").refusal(1)).contains("it was dropped or restored");
  }

  @Test
  void aNewColumnWaitsForALongReaderAndLetsOthersRead() throws Exception {
    configure(FILES, "");
    feed("{'id':1}");
    sync();
    feed("{'id':2,'more':true}");
    CompletableFuture<Void> syncing;
    try (Connection reader = target.connect();
        Statement sql = reader.createStatement()) {
      reader.setAutoCommit(false);
      sql.execute("SELECT FROM raw.p");
      syncing = CompletableFuture.runAsync(this::sync);
      TestPipeline.await(
          () ->
              syncing.isDone()
                  || !target
                      .rows(
                          "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'raw.p'::regclass")
                      .isEmpty());

      assertThat(rows("raw", "p", "id")).containsExactly("1");
    }
    syncing.join();
    assertThat(rows("raw", "p", "id", "more")).containsExactlyInAnyOrder("1|null", "2|t");
  }

  @Test
  void twoPipelinesShareATableButCannotRenameItsColumns() throws IOException {
    configure(FILES, "");
    feed("{'id':1}");
    sync();
    Files.writeString(
        folder.resolve("skippr.yml"), "skippr: {workspace: other}\n", StandardOpenOption.APPEND);

    assertThat(run("sync --once").err()).contains("adds its rows to those");

    assertThat(rows("raw", "p", "id")).containsExactly("1", "1");
    assertThat(sql("ALTER TABLE p RENAME COLUMN id TO no").refusal(1))
        .contains("other pipelines deliver");
    assertThat(run("verify").exitCode()).isEqualTo(4);
  }

  @Test
  void aRunWhoseRowsAreAllRefusedFailsAndSaysWhatToDo() throws IOException {
    configure(FILES, "");
    feed(refusedLines().get(0));

    assertThat(run("sync --once").refusal(1))
        .contains("1 of 1 records", "0 rows landed", "send those again");
  }

  @Test
  void aStageThatACrashEmptiedIsWrittenAgain() throws IOException {
    configure(FILES, "");
    feed("{'id':1}");
    AtomicBoolean crashed = new AtomicBoolean();

    syncThrough(
        call -> {
          if (call.equals("before commit") && !crashed.getAndSet(true)) {
            target.run(
                "TRUNCATE "
                    + target
                        .rows(
                            "SELECT oid::regclass FROM pg_class WHERE relpersistence = 'u' AND relkind = 'r'")
                        .get(0));
          }
        });

    assertThat(rows("raw", "p", "id")).containsExactly("1");
  }

  @Test
  void theManualsExampleLoads() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("project.root"), "docs/postgres-sink.md"));
    Files.writeString(
        folder.resolve("skippr.yml"),
        manual
            .split("```(yaml)?", -1)[1]
            .replace("5432", Integer.toString(port))
            .replace("depot", target.name())
            .replace("loader", target.name()));
    Files.writeString(folder.resolve("scans"), "{\"id\":1}\n");
    target.run(
        "CREATE ROLE " + target.name() + " LOGIN PASSWORD 'dummy'",
        "CREATE SCHEMA raw",
        "GRANT CREATE, USAGE ON SCHEMA raw TO " + target.name());
    variables.put("WAREHOUSE_PASSWORD", "dummy");

    run("sync --once").quietly();

    assertThat(rows("raw", "parcels", "id")).containsExactly("1");
  }

  @Test
  void whatVersionOneStoredIsRead() throws IOException {
    try (InputStream dump = getClass().getResourceAsStream("/formats/postgres-sink-1.sql")) {
      target.run(new String(dump.readAllBytes(), UTF_8));
    }
    configure(FILES, "");
    Destination sink = pipeline().routes().of("p").orElseThrow();

    assertThat(sink.marker("p").orElseThrow().entry().number()).isEqualTo(3);
    assertThat(sink.schema("p").orElseThrow().fieldPaths().values()).containsExactly("id", "Note");
    assertThat(sink.refusals("p"))
        .extracting(Refusal::record)
        .containsExactly("{\"id\":2,\"Note\":\"\\u0000\"}");
    try (SinkSnapshot snapshot = sink.snapshot("p").orElseThrow()) {
      List<String> rows = new ArrayList<>();
      snapshot.forEach(sink.schema("p").orElseThrow().columns(), rows::add);
      assertThat(rows).containsExactly("[1,\"a\"]");
      assertThat(snapshot.refusedRows()).isEqualTo(1);
    }
  }

  @Test
  void doctorTriesTheServerAndLeavesNothing() throws IOException {
    configure(FILES, "");
    assertThat(run("doctor --connect").quietly()).contains("can create tables in the schema raw");
    assertThat(target.rows("SELECT nspname FROM pg_namespace WHERE nspname = 'raw'")).isEmpty();

    variables.put("TARGET", "wrong-password");
    assertThat(run("doctor --connect").out())
        .contains("Check user and password")
        .doesNotContain("wrong-password");
    moreKeys = ", sslmode: require";
    configure(FILES, "");
    assertThat(run("doctor --connect").out()).contains("Check sslmode");
    port = ServerProcess.freePort();
    configure(FILES, "");
    assertThatThrownBy(() -> pipeline().routes().of("p").orElseThrow().marker("p"))
        .isInstanceOf(TransientException.class);
  }
}
