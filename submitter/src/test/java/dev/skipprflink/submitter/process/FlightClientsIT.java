package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.submitter.cli.Console;
import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** pyarrow and Arrow's JDBC driver, against one {@code skipprd serve --live} with TLS. */
@Timeout(300)
class FlightClientsIT {
  private static final String TOKEN = "dummy-token";
  private static final String SCRIPT =
      Child.ROOT.resolve("submitter/src/test/python/call_flight.py").toString();

  @TempDir static Path directory;
  private static Child server;
  private static String address;
  private static String manual;

  @BeforeAll
  static void serve() throws Exception {
    manual = Files.readString(Child.ROOT.resolve("docs/flight.md"));
    Files.writeString(
        directory.resolve("skippr.yml"),
        """
        pipelines: {parcels: {data_source: data_sources.scans, data_sink: data_sinks.lake}}
        data_sources: {scans: {File: {path: scans.jsonl}}}
        data_sinks: {lake: {Duckdb: {warehouse: lake, table_namespace: raw}}}
        """);
    Files.write(
        directory.resolve("scans.jsonl"),
        IntStream.range(0, 20_000).mapToObj(FlightClientsIT::scan).toList());
    new Console(directory).run("sync --once").quietly();
    writeCertificate();
    List<String> command =
        new ArrayList<>(List.of("env", "SKIPPRLAKE_TOKEN=" + TOKEN, Child.launcher()));
    command.addAll(
        List.of(
            "serve --live --rest-bind 127.0.0.1:0 --flight-bind 127.0.0.1:0 --tls-cert cert.pem --tls-key key.pem --ready-file ready.json"
                .split(" ", -1)));
    server = new Child(directory, command.toArray(String[]::new));
    Path ready = directory.resolve("ready.json");
    server.await("the ready file", () -> Files.exists(ready));
    address = "localhost:" + find("grpc\\+tls://127.0.0.1:(\\d+)", Files.readString(ready));
  }

  @AfterAll
  static void stop() throws Exception {
    try (Child stopping = server) {
      Outcome end = stopping.signal("TERM");
      assertThat(end.exitCode()).as("%s", end).isZero();
      assertThat(end.out() + end.err()).doesNotContain(TOKEN, "Exception", "WARN");
    }
  }

  @Test
  void pyarrowGetsExactTypesAndMetadataAndNothingWithoutTheToken() throws Exception {
    assertThat(printedBy(python(SCRIPT, "grpc+tls://" + address, "check"))).isEqualTo("checked\n");
    String example = find("```python\n(.*?)```", manual).replace("localhost:8815", address);
    assertThat(printedBy(python("-c", example))).isEqualTo(find("```text\n(.*?)```", manual));
  }

  @Test
  void aClientThatIsKilledInMidResultFreesItsPin() throws Exception {
    try (Child client = python(SCRIPT, "grpc+tls://" + address, "stall")) {
      client.await("the first rows", () -> client.printed().contains("stalled"));
      assertThat(pins()).hasSize(1);
    }
    server.await("the pin to go", () -> pins().isEmpty());
  }

  @Test
  void jdbcRunsStatements() throws Exception {
    try (Connection connection = DriverManager.getConnection(url(TOKEN));
        Statement statement = connection.createStatement();
        PreparedStatement prepared =
            connection.prepareStatement(
                "SELECT id, depot, seen, dims, tags FROM skippr.raw.parcels WHERE id = 1000")) {
      assertThat(prepared.getMetaData().getColumnLabel(2)).isEqualTo("depot");
      try (ResultSet row = prepared.executeQuery()) {
        assertThat(row.next()).isTrue();
        assertThat(row.getLong("id")).isEqualTo(1000);
        assertThat(row.getString("depot")).isEqualTo("é1000");
        assertThat(row.getObject("seen", Instant.class)).isEqualTo("2031-03-09T10:00:00.123456Z");
        assertThat(row.getObject("dims")).isEqualTo(Map.of("h", 0.5, "flat", true));
        assertThat((Object[]) row.getArray("tags").getArray()).containsExactly(1000L, null);
        assertThat(row.next()).isFalse();
      }
      try (ResultSet endless =
          statement.executeQuery("SELECT a.id + b.id FROM raw.parcels a, raw.parcels b")) {
        assertThat(endless.next()).isTrue();
        assertThat(pins()).hasSize(1);
      }
      server.await("the pin to go", () -> pins().isEmpty());

      assertThatThrownBy(() -> statement.executeUpdate("DROP TABLE raw.parcels"))
          .hasMessageContaining("Flight SQL is read-only");
      assertThatThrownBy(() -> statement.executeQuery("SELECT depott FROM raw.parcels"))
          .hasMessageEndingWith("Did you mean depot?");
      assertThatThrownBy(() -> connection.prepareStatement("SELECT ?"))
          .hasStackTraceContaining("Parameters are not supported yet");
    }
    for (String url : List.of(url("wrong"), url("").replace("&token=", ""))) {
      assertThatThrownBy(
              () -> {
                try (Connection connection = DriverManager.getConnection(url)) {
                  connection.getMetaData().getCatalogs().next();
                }
              })
          .hasStackTraceContaining("The bearer token is missing or wrong");
    }
  }

  @Test
  void jdbcReadsTheMetadata() throws Exception {
    try (Connection connection =
        DriverManager.getConnection(url("").replace("&token=", ""), "anyone", TOKEN)) {
      DatabaseMetaData about = connection.getMetaData();
      assertThat(rows(about.getCatalogs(), "TABLE_CAT")).containsExactly("skippr");
      assertThat(rows(about.getSchemas(), "TABLE_CATALOG", "TABLE_SCHEM"))
          .containsExactly("skippr|raw");
      assertThat(rows(about.getTableTypes(), "TABLE_TYPE")).containsExactly("TABLE");
      assertThat(
              rows(
                  about.getTables("skippr", "r%", "parcel_", new String[] {"TABLE"}), "TABLE_NAME"))
          .containsExactly("parcels");
      assertThat(rows(about.getTables(null, null, "parcel\\_", null))).isEmpty();
      assertThat(rows(about.getTables(null, null, null, new String[] {"VIEW"}))).isEmpty();
      assertThat(rows(about.getColumns(null, "raw", "parcels", null), "COLUMN_NAME", "TYPE_NAME"))
          .containsExactly(
              "id|BIGINT", "depot|STRING", "seen|TIMESTAMP_LTZ", "dims|ROW", "tags|ARRAY");
      assertThat(rows(about.getPrimaryKeys(null, "raw", "parcels"))).isEmpty();
      assertThat(rows(about.getImportedKeys(null, "raw", "parcels"))).isEmpty();
      assertThat(rows(about.getExportedKeys(null, "raw", "parcels"))).isEmpty();
      assertThat(about.getDatabaseProductName()).isEqualTo("skipprd");
      assertThat(about.getDatabaseProductVersion()).matches("\\d+\\.\\d+.*");
      assertThat(about.isReadOnly()).isTrue();
      assertThat(about.supportsTransactions()).isFalse();

      // Tools ask all of these as they connect, and the driver throws if an answer is missing.
      for (Method question : DatabaseMetaData.class.getMethods()) {
        if (question.getParameterCount() == 0 && question.getReturnType().isPrimitive()) {
          assertThat(question.invoke(about)).as(question.getName()).isNotNull();
        }
      }
    }
  }

  private static String scan(int id) {
    String rest =
        ",'seen':'2031-03-09T10:00:00.123456Z','dims':{'h':0.5,'flat':true},'tags':["
            + id
            + ",null]";
    return ("{'id':"
            + id
            + ",'depot':'"
            + (id < 1000 ? "Leeds" : "é" + id)
            + "'"
            + (id % 3 == 2 ? "" : rest)
            + "}")
        .replace('\'', '"');
  }

  private static void writeCertificate() throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String flags =
        "-genkeypair -keyalg EC -alias a -dname CN=localhost -ext san=dns:localhost -keystore keys.p12 -storepass dummy-password";
    Outcome made =
        Child.run(
            directory,
            Stream.concat(Stream.of(keytool), Stream.of(flags.split(" ", -1)))
                .toArray(String[]::new));
    assertThat(made.exitCode()).as("%s", made).isZero();
    char[] password = "dummy-password".toCharArray();
    KeyStore keys = KeyStore.getInstance(directory.resolve("keys.p12").toFile(), password);
    writePem("cert.pem", "CERTIFICATE", keys.getCertificate("a").getEncoded());
    writePem("key.pem", "PRIVATE KEY", keys.getKey("a", password).getEncoded());
  }

  private static void writePem(String file, String label, byte[] der) throws IOException {
    Files.writeString(
        directory.resolve(file),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der)));
  }

  private static String url(String token) {
    return find("url=(jdbc:\\S+)", manual)
        .replace("localhost:8815", address)
        .replace("cert.pem", directory.resolve("cert.pem").toString())
        .replace("TOKEN", token);
  }

  /** The test is skipped if Python cannot be installed. */
  private static Child python(String... arguments) throws Exception {
    Outcome tools = Child.run(directory, Child.ROOT.resolve("tools/flight-env").toString());
    assumeTrue(tools.exitCode() == 0, tools.err());
    Stream<String> start =
        Stream.of(
            "env",
            "SKIPPRLAKE_TOKEN=" + TOKEN,
            "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH=cert.pem",
            "no_grpc_proxy=localhost",
            tools.out().strip() + "/bin/python",
            "-Xutf8");
    return new Child(directory, Stream.concat(start, Stream.of(arguments)).toArray(String[]::new));
  }

  private static String printedBy(Child child) throws Exception {
    try (child) {
      Outcome outcome = child.awaitExit();
      assertThat(outcome.exitCode()).as(outcome.err()).isZero();
      return outcome.out();
    }
  }

  private static List<String> pins() {
    try {
      return DiskLogLocation.of(directory.resolve("data"), "default", "parcels")
          .blobs()
          .list("pins");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> rows(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (String column : columns) {
          cells.add(result.getString(column));
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    }
  }

  private static String find(String regex, String text) {
    Matcher found = Pattern.compile(regex, Pattern.DOTALL).matcher(text);
    assertThat(found.find()).as("%s in %s", regex, text).isTrue();
    return found.group(1);
  }
}
