package dev.skipprflink.submitter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asks a real bash what it would offer. A trailing underscore stands for a word not yet begun. */
class CompletionTest {
  @TempDir static Path directory;

  @BeforeAll
  static void writeScript() throws IOException {
    Files.writeString(directory.resolve("skippr.yml"), "pipelines: [");
    Files.writeString(
        directory.resolve("script"), new Console(directory).run("completion bash").quietly());
  }

  @ParameterizedTest
  @CsvSource({
    "conn, connect",
    "--config sync conn, connect",
    "--log connect _data-, data-source data-sink",
    "--log debug sync --on, --once",
    "sync --output _, progress text json",
    "sync --output = j, json",
    "sync --output = json --on, --once",
    "sync --config _, ''",
    "connect data-sink sk, skippr-lake",
    "connect data-source file --name file --pa, --path",
    "connect data-source file --works, --workspace",
    "connect data-sink skippr-lake --object-store-type _, s3 file r2",
    "completion z, zsh"
  })
  void bashCompletes(String line, String offers) throws IOException, InterruptedException {
    String program =
        "source ./script; COMP_WORDS=(skipprd \"${@#_}\"); COMP_CWORD=$#; _skipprd; echo \"${COMPREPLY[*]}\"";
    List<String> command = new ArrayList<>(List.of("bash", "-c", program, "bash"));
    command.addAll(List.of(line.split(" ", -1)));
    Process bash =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();

    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offers + "\n");
    assertThat(bash.waitFor()).isZero();
  }
}
