package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ListingsIT extends InFolder {
  private String plain(String sql) {
    return console.run(List.of("query", "--plain", "-s", sql)).quietly();
  }

  private String refusal(String sql) {
    return console.run(List.of("query", "--plain", "-s", sql)).refusal(1);
  }

  @Test
  void tablesColumnsAndStateAreListed() throws IOException {
    assertThat(refusal("SHOW PIPELINE parcels")).contains("Pipeline 'parcels' not found");
    console.run("sync --once").quietly();

    assertThat(json(plain("SHOW TABLES")).get("rows"))
        .hasToString("[[\"parcels\",\"parcels\"],[\"parcels\",\"_dl_parcels\"]]");
    assertThat(json(plain("desc PARCELS.parcels")).get("rows").toString().replace("\"", ""))
        .isEqualTo(
            "[[id,BIGINT,true,false],[to,ROW,true,false],[to.city,STRING,true,false],[tags,ARRAY<STRING>,true,false]]");
    JsonNode state = json(plain("SHOW PIPELINE parcels"));
    assertThat(state.get("status").asText()).isEqualTo("active");
    assertThat(state.at("/namespaces/0/fields/0"))
        .hasToString("{\"name\":\"id\",\"type\":\"Long\",\"nullable\":true}");
    assertThat(state.get("offsets"))
        .extracting(JsonNode::asLong)
        .containsExactly(Files.size(directory.resolve("scans/monday.jsonl")));
    assertThat(Path.of(state.get("metadata_location").asText())).isDirectory();
    assertThat(refusal("DESCRIBE parcel")).endsWith("Did you mean parcels?\n");
    assertThat(refusal("DESCRIBE parcels.parcles")).endsWith("Did you mean parcels?\n");
    assertThat(refusal("SELECT \"to\".cty FROM parcels")).endsWith("Did you mean to.city?\n");
  }

  @Test
  @Timeout(300)
  void theExampleOfEachStatementRuns() throws IOException {
    withKeys(
        "transform: {aggregates: [{id: depots, key_fields: [depot], measures: {n: {count: '*'}}}]}");
    write("scans/monday.jsonl", "{\"id\":1,\"depot\":\"York\"}\n");
    console.run("sync --once").quietly();
    JsonNode help = json(console.run("sql-help -f json").quietly()).get("statements");

    assertThat(help)
        .extracting(each -> each.get("syntax"))
        .isNotEmpty()
        .containsExactlyElementsOf(
            Stream.of(json(plain("SHOW DOCS")).get("rows"))
                .flatMap(JsonNode::valueStream)
                .map(row -> row.get(1))
                .toList());
    for (JsonNode statement : help) {
      String example = statement.get("example").asText();
      if (example.startsWith("STREAM")) {
        assertThat(streamedWhileRowsArrive(example))
            .isEqualTo("{\"id\":\"2\",\"depot\":\"York\"}\n".repeat(20));
      } else if (example.startsWith("DROP PIPELINE")) {
        console.run("discover").quietly(); // The examples before it have left nothing to drop.
        assertThat(plain(example)).contains("dropped");
      } else {
        assertThat(plain(example)).startsWith("{\"").doesNotContain("\"rows\":[]");
      }
    }
  }

  /** A stream first asks for a signal once it has its place in the log. */
  private String streamedWhileRowsArrive(String sql) throws IOException {
    write(
        "scans/tuesday.jsonl",
        "{\"id\":2,\"depot\":\"York\"}\n{\"id\":3,\"depot\":\"Hull\"}\n".repeat(25));
    AtomicBoolean synced = new AtomicBoolean();
    return new Console(directory)
        .signalledWhen(
            () -> {
              if (!synced.getAndSet(true)) {
                console.run("sync --once").quietly();
              }
              return false;
            })
        .run(List.of("query", "--plain", "-s", sql))
        .quietly();
  }

  @Test
  void sqlHelpPicksStatementsAndNeedsNoConfig() throws IOException {
    write("skippr.yml", "pipelines: [");

    assertThat(console.run("sql-help -c reset -f html -o help.html").quietly()).isEmpty();

    assertThat(directory.resolve("help.html"))
        .content()
        .contains("<code>RESET PIPELINE &lt;pipeline&gt;</code>")
        .doesNotContain("SHOW");
    assertThat(console.run("sql-help -c INSERT").refusal(1))
        .contains("No statement starts with 'INSERT'");
  }
}
