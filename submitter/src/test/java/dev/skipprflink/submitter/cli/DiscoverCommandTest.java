package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoverCommandTest extends InFolder {
  @Test
  void textModeSaysThatTheSchemaEvolvedOnlyWhenItDid() throws IOException {
    String first =
        """
        Discover started: pipeline=parcels
        [start] Discovering
        [done]  Discovering
        Namespace discovered: parcels (3 fields)
        Schema evolved: parcels
        Discover complete: pipeline=parcels namespaces=1 fields=3 elapsed=Nms
        """;
    assertThat(manual()).contains(first);
    assertThat(discoverAsText()).isEqualTo(first);
    assertThat(discoverAsText()).isEqualTo(first.replace("Schema evolved: parcels\n", ""));
    write("scans/tuesday.jsonl", "{\"grams\":250}\n");
    assertThat(discoverAsText()).isEqualTo(first.replace('3', '4'));
    assertThat(directory.resolve("lake")).doesNotExist();
  }

  @Test
  void jsonModePrintsAnObjectPerEvent() {
    List<JsonNode> events = jsonLines(console.run("discover --output json").quietly());
    assertThat(events)
        .extracting(event -> event.get("event").asText())
        .containsExactly(
            "discover_start", "namespace_discovered", "schema_evolved", "discover_complete");
    assertThat(events.stream().map(event -> event.get("run_id").asText()).distinct()).hasSize(1);
    assertThat(events.get(1).toString()).contains("\"namespace\":\"parcels\"", "\"field_count\":3");
    assertThat(events.get(2).get("fields_added"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder("id", "to", "to.city", "tags");
    assertThat(events.get(3).toString())
        .contains(
            "\"phase\":\"complete\"",
            "\"pipeline\":\"parcels\"",
            "\"ok\":true",
            "\"namespaces_discovered\":1",
            "\"total_fields\":3")
        .containsPattern("\"elapsed_ms\":\\d+");
  }

  @Test
  void schemaPrintsWhatDiscoverSaved() {
    assertThat(console.run("schema").refusal(1)).contains("no saved schema", "skipprd discover");
    assertThat(console.run("discover").quietly())
        .isEqualTo("parcels: namespace parcels has 3 fields; schema saved\n");
    assertThat(console.run("schema").quietly())
        .isEqualTo(
            """
            parcels.parcels
              id: long
              to: record
                city: string
              tags: array<string>
            """);
  }

  @Test
  void withNoPipelineNamedAllRunThoughOneFails() throws IOException {
    write("skippr.yml", THREE_PIPELINES);
    Outcome outcome = console.run("discover");
    assertThat(outcome.refusal(1))
        .startsWith("[skippr] absent: ")
        .contains("nowhere")
        .hasLineCount(1);
    assertThat(outcome.out().lines())
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("letters", "parcels");
  }

  @Test
  void controlCharactersInFieldNamesAreShownAndNeverObeyed() throws IOException {
    write("scans/monday.jsonl", "{\"a\\u001b[2J\\u009b\\r\\nPipeline sync complete\":1}\n");
    Outcome discovered = console.run("discover --output json --log");
    String shown = "a\\u001b[2J\\u009b\\u000d\\nPipeline sync complete";
    assertThat(jsonLines(discovered.out()).get(2).at("/fields_added/0").asText())
        .isEqualTo("a\033[2J\u009b\r\nPipeline sync complete");
    assertThat(discovered.out()).doesNotContain("\033", "\u009b");
    assertThat(discovered.err()).contains("Discovered new field: " + shown + "\n");
    assertThat(console.run("schema").quietly())
        .isEqualTo("parcels.parcels\n  " + shown + ": long\n");
  }

  private String discoverAsText() {
    return timeless(console.run("discover --output text").quietly());
  }
}
