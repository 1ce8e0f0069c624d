package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipprflink.servers.ServerProcess;
import dev.skipprflink.submitter.cli.Console;
import dev.skipprflink.submitter.cli.Outcome;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.jdbc.FlinkDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code skipprd gateway}, through Flink's JDBC driver. */
class GatewayIT {
  @TempDir Path folder;

  @Test
  void theDriverSeesLakeAndLogAndLeavesNoPin() throws Exception {
    SplitParcels parcels = new SplitParcels(folder, "Duckdb: {warehouse: lake}", Map.of());
    parcels.log(10, 20);
    String line = SplitParcels.example("gateway.md", "## `skipprd gateway`", "console");
    Path ready = folder.resolve("gateway.json");
    try (Child gateway =
        new Child(folder, line.replace("$ skipprd", Child.launcher()).split(" "))) {
      gateway.await("the ready file", () -> Files.exists(ready));
      JsonNode urls = new ObjectMapper().readTree(ready.toFile());
      try (Connection session =
              new FlinkDriver().connect(urls.get("jdbc").asText(), new Properties());
          Statement sql = session.createStatement()) {
        assertThat(
                rows(
                    sql.executeQuery(
                        SplitParcels.example("gateway.md", "## `skipprd gateway`", "sql"))))
            .containsExactly("Hull|5", "York|15");
        gateway.await("no pin", () -> parcels.pins() == 0);

        assertThat(rows(session.getMetaData().getSchemas()))
            .contains("parcels|skippr", "feed|skippr", "default_database|default_catalog");
        assertThat(rows(sql, "SHOW TABLES")).containsExactly("_dl_parcels", "parcels");
        assertThat(rows(sql, "DESCRIBE parcels"))
            .map(column -> column.replaceFirst("\\|true.*", ""))
            .containsExactly("id|BIGINT", "depot|STRING");
        assertThat(rows(sql, "SET").toString())
            .contains("execution.runtime-mode|BATCH")
            .doesNotContain(SplitParcels.SECRET);
        assertThatThrownBy(() -> sql.execute("DROP TABLE parcels"))
            .hasStackTraceContaining("The catalog 'skippr' is read-only.");

        assertThatThrownBy(
                () ->
                    sql.execute("CREATE CATALOG lake WITH ('type'='skippr', 'config'='other.yml')"))
            .hasStackTraceContaining("other.yml, which is not a file");
        sql.execute("CREATE CATALOG lake WITH ('type'='skippr', 'config'='skippr.yml')");

        // 40 MB that nobody fetches keep the job waiting, until its session is closed.
        sql.execute("SET 'execution.runtime-mode'='streaming'");
        sql.execute(
            "SELECT repeat(depot, 20) FROM lake.parcels.parcels, UNNEST(split(repeat('x', 25000), ''))");
        gateway.await("the job's pin", () -> parcels.pins() == 1);
      }
      gateway.await("the end of the abandoned job", () -> parcels.pins() == 0);

      HttpRequest fromAPage =
          HttpRequest.newBuilder(URI.create(urls.get("gateway").asText() + "/v2/sessions"))
              .header("Origin", "http://127.0.0.1:1")
              .POST(HttpRequest.BodyPublishers.ofString("{}"))
              .build();
      assertThat(
              HttpClient.newHttpClient()
                  .send(fromAPage, HttpResponse.BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(403);

      // Nested loops that no cancel reaches must not keep the gateway from ending.
      new FlinkDriver()
          .connect(urls.get("jdbc").asText(), new Properties())
          .createStatement()
          .execute(
              IntStream.range(0, 9)
                  .mapToObj(n -> "parcels t" + n)
                  .collect(
                      Collectors.joining(
                          ", ",
                          "SELECT max(md5(concat(t0.depot, t1.depot, t2.depot, t3.depot, t4.depot, t5.depot, t6.depot, t7.depot, t8.depot))) FROM ",
                          "")));
      gateway.await("the join's pin", () -> parcels.pins() > 0);
      Thread.sleep(2000); // Its tasks show no sign of having started their loops.

      Outcome stopped = gateway.signal("TERM");
      assertThat(stopped.exitCode()).as("%s", stopped).isZero();
      assertThat(stopped.err().lines())
          .singleElement()
          .asString()
          .contains("with no authentication");
      assertThat(ready).doesNotExist();
    }
  }

  @Test
  void aStartThatFailsSaysWhy() throws Exception {
    Console console = new Console(folder);
    assertRefused(console.run("gateway --bind 127.0.0.1:0"), "No pipeline is defined");
    Files.writeString(
        folder.resolve("skippr.yml"),
        "pipelines: {p: {data_source: data_sources.s}}\ndata_sources: {s: {File: {path: in}}}\n");

    assertRefused(console.run("gateway --bind 8083"), "--bind takes a host and a port");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          console.run("gateway --bind 127.0.0.1:" + taken.getLocalPort()),
          "Address already in use");
      assertRefused(
          console.run("gateway --bind 0.0.0.0:" + taken.getLocalPort()), "add --allow-remote");
    }
    assertRefused(
        console.run("gateway --bind 127.0.0.1:0 --cluster 127.0.0.1:" + ServerProcess.freePort()),
        "Cannot reach the Flink cluster");
    assertThat(console.run("gateway --shared-paths").exitCode()).isEqualTo(2);
  }

  private static List<String> rows(Statement sql, String text) throws SQLException {
    assertThat(sql.execute(text)).isTrue();
    return rows(sql.getResultSet());
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int at = 1; at <= result.getMetaData().getColumnCount(); at++) {
          cells.add(String.valueOf(result.getObject(at)));
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    }
  }

  private static void assertRefused(Outcome outcome, String words) {
    assertThat(outcome.refusal(1).lines()).singleElement().asString().contains(words);
  }
}
