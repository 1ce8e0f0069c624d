package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeadlettersCommandIT extends InFolder {
  @BeforeEach
  void discoverThatGramsAreWhole() throws IOException {
    write("scans/monday.jsonl", "{\"id\":1,\"grams\":900}\n");
    console.run("sync --once").quietly();
  }

  @Test
  void theManualsRepairWorks() throws IOException {
    write("scans/tuesday.jsonl", "{\"id\":2,\"grams\":45}\n{\"id\":3,\"grams\":\"heavy\"}\n");
    String page = page("deadletters.md");

    assertThat(page).contains(transcript("sync --once") + transcript("deadletters list"));
    assertThat(console.run("deadletters replay").quietly())
        .isEqualTo("parcels: 1 deadletter replayed: 0 rows landed, 1 failed again\n");
    withKeys("type_conflict: sibling");
    assertThat(page).contains(transcript("deadletters replay"));

    assertThat(console.run("deadletters replay").quietly())
        .startsWith("parcels: 0 deadletters replayed");
    assertThat(printedRows("df -p parcels"))
        .containsExactly("[\"1\",\"900\",null]", "[\"2\",\"45\",null]", "[\"3\",null,\"heavy\"]");
    assertThat(printedRows("df --namespace parcels._dl_parcels")).isEmpty();
  }

  @Test
  void aCsvRowIsReplayedUnderItsOwnHeaderWithTheSourcesNewKeys() throws IOException {
    write("scans/tuesday.csv", "grams;id\n45;2\nn/a;3\n");
    console.run("sync --once");
    Files.delete(directory.resolve("scans/tuesday.csv"));
    write("skippr.yml", ONE_PIPELINE.replace("path: scans", "path: scans, null_values: [n/a]"));

    assertThat(console.run("deadletters replay").quietly())
        .endsWith("1 row landed, 0 failed again\n");
    assertThat(printedRows("df -p parcels"))
        .containsExactly("[\"1\",\"900\"]", "[\"2\",\"45\"]", "[\"3\",null]");
  }

  @Test
  void flagsChooseWhatIsListedAndPurgedAndTheRestStaysAsItWas() throws IOException {
    write("scans/tuesday.jsonl", "{\"id\":2}\n{\"grams\":true}\n\u001b[2J\n[]\n");
    console.run("sync --once").quietly();
    List<JsonNode> before = jsonLines(console.run("deadletters list --output json").quietly());
    assertThat(console.run("deadletters list --limit 2").quietly())
        .doesNotContain("\u001b")
        .endsWith(
            "parcels: 3 deadletters (1 INVALID_JSON, 1 NOT_AN_OBJECT, 1 TYPE_MISMATCH); --limit shows more\n");

    assertThat(console.run("deadletters purge --namespace other").quietly())
        .isEqualTo("parcels: 0 deadletters purged\n");
    assertThat(console.run("deadletters purge --code invalid_json --output json").quietly())
        .isEqualTo("{\"pipeline\":\"parcels\",\"purged\":1}\n");
    console.run("deadletters purge --id " + before.get(2).get("id").asText()).quietly();

    assertThat(jsonLines(console.run("deadletters list --output json").quietly()))
        .containsExactly(before.get(0));
    console.run("deadletters purge").quietly();
    assertThat(directory.resolve("data/default/parcels/segments")).isEmptyDirectory();
  }

  @Test
  void aRunFailsIfAllFailedOrMoreThanTheRatio() throws IOException {
    write("scans/1.jsonl", "no\nno\n");
    assertThat(console.run("sync --once").refusal(1))
        .contains("2 of 2 records of pipeline 'parcels' became deadletters. That is all of them");
    console.run("sync --once").quietly();

    withKeys("max_deadletter_ratio: 0.5");
    write("scans/2.jsonl", "no\n{\"id\":2}\n");
    console.run("sync --once").quietly();
    write("scans/3.jsonl", "no\nno\n{\"id\":3}\n");
    Outcome past = console.run("sync --once --output json");

    assertThat(past.refusal(1)).contains("2 of 3 records", "past max_deadletter_ratio 0.5");
    assertThat(past.out()).contains("sync_error").doesNotContain("sync_complete");
    assertThat(printedRows("df -p parcels")).hasSize(3);
  }

  @Test
  void anEndlessRunStopsItselfPastTheRatio() throws IOException {
    withKeys("max_deadletter_ratio: 0.1");
    write("scans/1.jsonl", "no\n{\"id\":2}\n".repeat(500));

    assertThat(console.run("sync").refusal(1)).contains("500 of 1,000 records");
  }

  @Test
  void aChangeIsApprovedAndReplayedBesideARunningSync() throws Exception {
    write("scans/tuesday.jsonl", "{\"id\":2,\"to\":\"York\"}\n");
    withKeys("max_deadletter_ratio: 1");
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Outcome> sync =
        CompletableFuture.supplyAsync(
            () ->
                new Console(directory)
                    .export("SCHEMA_AUTO_APPROVE", "false")
                    .signalledWhen(stop::get)
                    .run("sync"));
    console.export("SCHEMA_AUTO_APPROVE", "false");
    try {
      while (!console.run("deadletters list").out().contains("SCHEMA_NOT_APPROVED")
          && !sync.isDone()) {
        Thread.sleep(50);
      }
      assertThat(console.run("deadletters replay").quietly()).endsWith("1 failed again\n");
      console.run("discover").quietly();
      assertThat(console.run("deadletters replay").quietly())
          .endsWith("1 row landed, 0 failed again\n");
    } finally {
      stop.set(true);
    }

    assertThat(sync.get().exitCode()).isZero();
    assertThat(printedRows("df -p parcels"))
        .containsExactly("[\"1\",\"900\",null]", "[\"2\",null,\"York\"]");
  }
}
