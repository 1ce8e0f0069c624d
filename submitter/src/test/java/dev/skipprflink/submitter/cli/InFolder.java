package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A working directory with two parcel scans in it, and a pipeline that loads them. */
abstract class InFolder {
  static final String ONE_PIPELINE =
      """
      pipelines:
        parcels: {data_source: data_sources.scans, data_sink: data_sinks.lake}
      data_sources:
        scans: {File: {path: scans}}
      data_sinks:
        lake: {Duckdb: {warehouse: lake, table_namespace: raw}}
      """;

  /** The first of the three has a source that does not exist. */
  static final String THREE_PIPELINES =
      """
      pipelines:
        absent: {data_source: data_sources.nowhere}
        letters: {data_source: data_sources.scans}
        parcels: {data_source: data_sources.scans, data_sink: data_sinks.lake}
      data_sources:
        nowhere: {File: {path: nowhere}}
        scans: {File: {path: scans}}
      data_sinks:
        lake: {Duckdb: {warehouse: lake, table_namespace: raw}}
      """;

  @TempDir Path directory;
  Console console;

  @BeforeEach
  void createFolder() throws IOException {
    console = new Console(directory);
    write("skippr.yml", ONE_PIPELINE);
    write(
        "scans/monday.jsonl",
        """
        {"id":1,"to":{"city":"Leeds"},"tags":["fragile"]}
        {"id":2,"to":{"city":"York"},"tags":[]}
        """);
  }

  void write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  static JsonNode json(String text) {
    try {
      return new ObjectMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<JsonNode> jsonLines(String text) {
    return text.lines().map(InFolder::json).toList();
  }

  /** Gives the pipeline of {@link #ONE_PIPELINE} these keys, in place of any given before. */
  void withKeys(String keys) throws IOException {
    write("skippr.yml", ONE_PIPELINE.replace("data_sinks.lake}", "data_sinks.lake, " + keys + "}"));
  }

  /** The rows that a command prints in the plain format, each as JSON. */
  List<String> printedRows(String command) {
    List<String> rows = new ArrayList<>();
    json(console.run(command).quietly()).get("rows").forEach(row -> rows.add(row.toString()));
    return rows;
  }

  /** A command and its output, as the manual shows them. */
  String transcript(String command) {
    Outcome outcome = console.run(command);
    assertThat(outcome.exitCode()).as("%s", outcome).isZero();
    return "$ skipprd " + command + "\n" + timeless(outcome.out());
  }

  static String manual() throws IOException {
    return page("cli.md");
  }

  static String page(String name) throws IOException {
    return timeless(Files.readString(Path.of(System.getProperty("project.root"), "docs", name)));
  }

  /** The text with each measured time as N. */
  static String timeless(String text) {
    return text.replaceAll("elapsed=\\d+ms", "elapsed=Nms").replaceAll("in \\d+\\.\\d s", "in N s");
  }
}
