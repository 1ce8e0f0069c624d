package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest extends InFolder {
  @ParameterizedTest
  @ValueSource(strings = {"-V", "--version"})
  void printsTheVersion(String flag) {
    assertThat(console.run(flag).quietly()).matches("skipprd \\d+\\.\\d+\\.\\d+\n");
  }

  @ParameterizedTest
  @CsvSource({
    "--help, Usage: skipprd [-hV], discover",
    "-h, Usage: skipprd [-hV], --version",
    "doctor -h, Usage: skipprd doctor, --output",
    "discover --help, Usage: skipprd discover, --pipeline",
    "schema --help, Usage: skipprd schema, --config",
    "sync --help, Usage: skipprd sync, --once",
    "resync --help, Usage: skipprd resync, --table"
  })
  void helpsAtEveryLevelEvenWithABrokenConfig(String line, String start, String word)
      throws IOException {
    write("skippr.yml", "pipelines: [");
    assertThat(console.run(line).quietly()).startsWith(start).contains(word);
    assertThat(directory.resolve("logs")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                       | Usage: skipprd
          snyc                     | Unknown command 'snyc'. Choose one of: doctor, discover, schema, sync
          sync --onec              | Possible solutions: --once
          resync                   | --table=<name>
          resync --all --table a   | mutually exclusive
          sync --version           | Unknown option: '--version'
          sync parcels             | See 'skipprd sync --help'.
          query SHOW TABLES        | Put --sql before a statement
          sync --pipeline          | Missing required parameter for option '--pipeline'
          sync --output yaml       | Invalid value 'yaml' for --output. Choose one of: progress, text, json.
          doctor --output progress | Invalid value 'progress' for --output. Choose one of: text, json.
          doctor --log loud        | Invalid value 'loud' for --log. Choose one of: trace, debug, info, warn, error.
          --wal-storage tape sync  | Choose one of: disk, s3, clustered.
          @skippr.yml              | Unknown command '@skippr.yml'
          """)
  void aBadCommandLineExitsWithTwo(String line, String message) {
    Outcome outcome = console.run(line);
    assertThat(outcome.refusal(2)).contains(message);
    assertThat(outcome.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--config other.yml doctor",
        "doctor --config other.yml",
        "doctor --config=other.yml"
      })
  void theConfigFlagGoesOnEitherSideAndBeatsTheVariable(String line) throws IOException {
    write("other.yml", ONE_PIPELINE.replace("parcels", "letters"));
    assertThat(console.export("SKIPPR_CONFIG_FILE", "skippr.yml").run(line).quietly())
        .contains("'letters'")
        .doesNotContain("'parcels'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--wal-storage disk discover", "discover --wal-storage DISK"})
  void theStorageFlagBeatsTheVariable(String line) {
    console.export("WAL_STORAGE", "s3");
    assertThat(console.run("discover").refusal(1)).contains("needs a bucket");
    assertThat(console.run(line).quietly()).contains("schema saved");
  }

  @Test
  void onlyADatabaseCanBeCopiedAgain() {
    assertThat(console.run("resync --all").refusal(1))
        .contains("is not a database", "RESET PIPELINE");
    assertThat(directory.resolve("data")).doesNotExist();
  }

  @Test
  void theFlagsOfConnectAreAcceptedAndChangeNothing() {
    console
        .run("--workspace w --tenant t discover --storage-mode s3 --skippr-s3-bucket b")
        .quietly();
    assertThat(directory.resolve("data/default/parcels")).isDirectory();
  }

  @Test
  void thePipelineFlagBeatsTheVariable() throws IOException {
    write("skippr.yml", THREE_PIPELINES);
    console.export("PIPELINE_NAME", "letters");
    assertThat(console.run("discover").quietly()).startsWith("letters: ").hasLineCount(1);
    assertThat(console.run("discover -p parcels").quietly())
        .startsWith("parcels: ")
        .hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"discover", "schema", "sync --once"})
  void anUnknownPipelineOrNoneAtAllIsAFailure(String command) throws IOException {
    assertThat(console.run(command + " -p parcel").refusal(1))
        .contains("Pipeline 'parcel' not found");
    Files.delete(directory.resolve("skippr.yml"));
    assertThat(console.run(command).refusal(1)).contains("No pipeline is defined", "--config");
  }

  @ParameterizedTest
  @ValueSource(strings = {"doctor", "doctor --output json", "discover", "schema", "sync --once"})
  void aConfigThatCannotLoadStopsEveryCommand(String line) throws IOException {
    write(
        "skippr.yml",
        ONE_PIPELINE
            .replace("data_sink:", "data_snk:")
            .replace("path: scans", "path: \"${SCANS}\""));
    Outcome outcome = console.run(line);
    assertThat(outcome.refusal(1))
        .startsWith("[skippr] config failed: ")
        .contains("did you mean 'data_sink'?", "skippr.yml:2", "SCANS");
    assertThat(outcome.out()).isEmpty();
  }

  @Test
  void aMistakenWordCannotDriveTheTerminal() {
    assertThat(console.run("\033[2J").refusal(2)).contains("\\u001b[2J").doesNotContain("\033");
    assertThat(console.run("schema -p \033[2J").refusal(1)).doesNotContain("\033");
  }

  @Test
  void aRealFailureOutranksAlreadyRunning() {
    assertThat(Invocation.worse(1, 3)).isEqualTo(1);
    assertThat(Invocation.worse(3, 1)).isEqualTo(1);
    assertThat(Invocation.worse(3, 0)).isEqualTo(3);
    assertThat(Invocation.worse(0, 3)).isEqualTo(3);
  }
}
