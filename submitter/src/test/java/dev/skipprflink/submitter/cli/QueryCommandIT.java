package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueryCommandIT extends InFolder {
  @Test
  void plainAndDfPrintOneDocumentWhoseCellsAreStrings() {
    console.run("sync --once").quietly();
    assertThat(
            console
                .run(List.of("query", "--plain", "-s", "SELECT count(*) AS n FROM parcels"))
                .quietly())
        .startsWith("{\"header\":[\"n\"],\"rows\":[[\"2\"]]")
        .hasLineCount(1);
    JsonNode frame = json(console.run("df -p parcels").quietly());
    assertThat(frame.get("header")).hasToString("[\"id\",\"to\",\"tags\"]");
    assertThat(frame.get("rows"))
        .extracting(row -> row.get(0).textValue())
        .containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void theConfigInTheReadmeLoadsAFolder() throws IOException {
    String readme = Files.readString(Path.of(System.getProperty("project.root"), "README.md"));
    int start = readme.indexOf("```yaml") + "```yaml".length();
    Files.writeString(
        directory.resolve("skippr.yml"), readme.substring(start, readme.indexOf("```", start)));
    Files.writeString(
        Files.createDirectories(directory.resolve("incoming")).resolve("a.jsonl"), "{\"n\":1}\n");

    assertThat(console.run("sync --once").quietly()).startsWith("events: 1 row landed");
  }

  @Test
  void aFailedQueryPrintsOnlyItsReason() {
    Outcome outcome = console.run(List.of("query", "--plain", "--sql", "SELECT * FROM letters"));
    assertThat(outcome.refusal(1)).startsWith("query failed: ").contains("letters");
    assertThat(outcome.out()).isEmpty();
  }
}
