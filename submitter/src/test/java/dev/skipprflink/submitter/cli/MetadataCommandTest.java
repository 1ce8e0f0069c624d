package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.Column;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataCommandTest extends InFolder {
  private static final String APPLY = "metadata apply -p parcels --namespace Parcels ";

  @Test
  void showsAndAppliesAsTheManualSays() throws IOException {
    assertThat(console.run("metadata show -p parcels").quietly())
        .isEqualTo("{\"ok\":true,\"pipeline\":\"parcels\",\"namespaces\":[]}\n");
    console.run("discover").quietly();
    String shown = console.run("metadata show --output text").quietly();
    assertThat(manual().lines().filter(line -> line.startsWith("{\"ok\""))).contains(shown.strip());

    Files.writeString(
        directory.resolve("edited.json"),
        shown.replace("long", "decimal(9,2)"),
        StandardCharsets.UTF_16);

    assertThat(manual()).contains(console.run(APPLY + "--schema edited.json --evolved").quietly());
    assertThat(console.run("metadata show").quietly())
        .isEqualTo(shown.replace("long", "decimal(9,2)"));
  }

  @Test
  void takesTheFieldsFromStandardInput() {
    byte[] fields = "[{\"name\":\"depot\",\"type\":\"string\"}]".getBytes(StandardCharsets.UTF_8);

    console.piping(fields).run(APPLY + "--schema -").quietly();

    assertThat(console.run("metadata show").quietly()).contains("\"depot\"");
  }

  @Test
  void aRunningSyncMayHoldRowsSoNothingIsDropped() {
    console.run("discover").quietly();
    Log log = Log.open(DiskLogLocation.of(directory.resolve("data"), "default", "parcels"));
    log.startEpoch(log.nextRun());

    assertThat(
            json(console
                    .run(
                        APPLY
                            + "--schema absent --schema-json [{\"name\":\"id\",\"type\":\"string\"}]")
                    .quietly())
                .get("notes"))
        .hasSize(2);
    assertThat(log.refresh().table("parcels").schema().columns())
        .extracting(Column::name)
        .containsExactly("id", "id_long", "to", "tags");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --namespace a                              | one of --schema or --schema-json is required
      --namespace a --schema absent              | failed to read schema file 'absent': there is no such file
      --namespace a --schema-json {              | invalid schema JSON:
      --namespace _dl_parcels --schema-json []   | is a name for deadletters
      --namespace a --schema-json [] -p absent   | absent
      """)
  void aFailureIsJsonToo(String flags, String error) {
    Outcome outcome = console.run("metadata apply " + flags);

    assertThat(outcome.refusal(1)).contains(error);
    assertThat(json(outcome.out()).get("ok").asBoolean(true)).isFalse();
    assertThat(json(outcome.out()).get("error").asText()).contains(error);
  }
}
