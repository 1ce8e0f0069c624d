package dev.skipprflink.submitter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.logging.LogLevel;
import dev.skipprflink.submitter.logging.Logging;
import dev.skipprflink.submitter.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class LogFlagTest extends InFolder {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--log discover",
        "discover --log",
        "discover --log -p parcels",
        "--log info discover",
        "discover --log=debug"
      })
  void logsGoToStandardErrorAndHideTheProgressLine(String line) {
    Outcome outcome = console.onTerminal().run(line);
    assertThat(outcome.out()).isEqualTo("parcels: namespace parcels has 3 fields; schema saved\n");
    assertThat(outcome.err())
        .contains(
            "Z INFO Discovered new namespace: parcels\n", "Z INFO Discovered new field: to.city\n")
        .doesNotContain("\033");
  }

  @ParameterizedTest
  @ValueSource(strings = {"discover", "discover --log warn", "discover --log error"})
  void theFileGetsWhatTheTerminalDoesNot(String line) throws IOException {
    console.run(line).quietly();
    assertThat(logFileUnder(directory)).contains("INFO Discovered new namespace: parcels\n");
  }

  @Test
  void theFileFollowsTheDataDirectoryEvenFromADotEnvFile() throws IOException {
    write(".env", "DATA_DIR=state\n");
    console.run("discover").quietly();
    assertThat(logFileUnder(directory.resolve("state"))).contains("Discovered new namespace");
    assertThat(directory.resolve("logs")).doesNotExist();
  }

  @Test
  void theStackTraceOfAFailureGoesToTheFileOnly() throws IOException {
    console.run("schema --log").refusal(1);
    assertThat(logFileUnder(directory))
        .contains("did not complete cleanly", "no saved schema", "\tat ");
  }

  @Test
  void warningsReachTheTerminalUnasked() throws IOException {
    write("scans/tuesday.jsonl", "{\"id\":");
    assertThat(console.run("discover").err())
        .startsWith("[skippr] warning: ")
        .contains("tuesday.jsonl ends in an unfinished line")
        .hasLineCount(1);
    console.run("discover --log error").quietly();
  }

  @Test
  void aLogFolderThatCannotBeMadeStopsNothing() throws IOException {
    write("logs", "a plain file");
    assertThat(console.run("discover").quietly()).contains("schema saved");
  }

  @Test
  @SuppressWarnings("try") // The logging is in force, not used.
  void databaseAndKafkaClientsGiveOnlyTheirWarningsAndEachOnce() throws IOException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(printed, true, UTF_8);
    Terminal terminal = new Terminal(stream, stream, false, question -> Optional.empty());
    try (Logging logging = Logging.install(terminal, Optional.of(LogLevel.TRACE), directory)) {
      for (String client :
          List.of(
              "io.debezium.config",
              "org.apache.kafka.clients",
              "org.apache.flink.cdc.connectors")) {
        LoggerFactory.getLogger(client).info("password = hush");
        LoggerFactory.getLogger(client).warn("The server is down");
      }
      LoggerFactory.getLogger("io.grpc.netty.NettyServerHandler")
          .debug("authorization: Bearer hush");
      java.util.logging.Logger.getLogger("org.postgresql.Driver").info("password = hush");
      java.util.logging.Logger.getLogger("org.postgresql.Driver").warning("The driver objects");
    }
    assertThat(List.of(printed.toString(UTF_8), logFileUnder(directory)))
        .allSatisfy(
            text ->
                assertThat(text)
                    .doesNotContain("hush")
                    .containsOnlyOnce("The server is down")
                    .containsOnlyOnce("The driver objects"));
  }

  @Test
  void nothingIsLoggedOnceTheCommandHasEnded() throws IOException {
    console.run("discover").quietly();
    LoggerFactory.getLogger(LogFlagTest.class).warn("afterwards");
    assertThat(logFileUnder(directory)).doesNotContain("afterwards");
  }

  private static String logFileUnder(Path home) throws IOException {
    StringBuilder text = new StringBuilder();
    try (DirectoryStream<Path> days = Files.newDirectoryStream(home.resolve("logs"))) {
      for (Path day : days) {
        assertThat(day.getFileName().toString()).matches("skipprd\\.\\d{4}-\\d\\d-\\d\\d\\.log");
        text.append(Files.readString(day));
      }
    }
    return text.toString();
  }
}
