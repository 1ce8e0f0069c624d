package dev.skipprflink.submitter.cli;

import dev.skipprflink.config.Environment;
import dev.skipprflink.submitter.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Loads and queries two rows in a scratch folder. The launcher runs it once per build, so that the
 * JVM can archive the classes that real commands need, and start them faster.
 */
public final class Rehearsal {
  private static final String CONFIG =
      """
      pipelines:
        p:
          data_source: data_sources.rows
          data_sink: data_sinks.lake
          transform:
            ops:
              - filter: "n < 2 OR r.s ILIKE 'a%'"
              - derive: {y: "round(x / n) + length(btrim(r.s))", d: "at::date"}
      data_sources:
        rows: {File: {path: rows.jsonl}}
      data_sinks:
        lake: {SkipprLake: {warehouse: lake}}
      """;

  private static final String ROWS =
      """
      {"n":1,"x":0.5,"at":"2031-03-09T10:00:00Z","r":{"s":"a","l":[true]}}
      {"n":2}
      broken
      """;

  private static final String QUERY =
      "SELECT r.s, count(DISTINCT n), sum(x) FROM p WHERE n > (SELECT count(id) - 1 FROM p._dl_p) GROUP BY r.s ORDER BY 2 LIMIT 5";

  private static final List<List<String>> COMMANDS =
      List.of(
          List.of("doctor"),
          List.of("sync", "--once"),
          List.of("schema"),
          List.of("query", "--sql", QUERY),
          List.of(
              "connect",
              "data-source",
              "file",
              "--pipeline",
              "q",
              "--name",
              "more",
              "--path",
              "rows.jsonl"));

  private Rehearsal() {}

  /** The only argument is an empty folder. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Files.writeString(folder.resolve("skippr.yml"), CONFIG);
    Files.writeString(folder.resolve("rows.jsonl"), ROWS);
    Shell shell =
        new Shell(
            folder,
            Environment.of(Map.of()),
            new Terminal(System.out, System.err, false),
            new Streams(System.in, false, false),
            () -> () -> false);
    System.exit(
        COMMANDS.stream()
            .mapToInt(words -> Skipprd.run(shell, words.toArray(String[]::new)))
            .max()
            .orElseThrow());
  }
}
