package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.submitter.cli.Console;
import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The pipeline {@code parcels}, with the ids 0 to 9 in its Iceberg table and later ones in its log.
 */
final class SplitParcels {
  static final String SECRET = "feed-token-5e1d";

  /** Another pipeline holds a secret, which no job or answer may show. */
  private static final String CONFIG =
      """
      pipelines:
        parcels: {data_source: data_sources.scans%s}
        feed: {data_source: data_sources.feed}
      data_sources:
        scans: {File: {path: scans}}
        feed: {Postgres: {connection_string: '${FEED}', tables: [feed]}}
      data_sinks:
        lake: {%s}
      """;

  final Path folder;
  final Console console;
  private final String sink;

  SplitParcels(Path folder, String sink, Map<String, String> variables) throws IOException {
    this.folder = folder;
    this.sink = sink;
    this.console = new Console(folder).export(variables);
    Files.createDirectories(folder.resolve("scans"));
    Files.writeString(
        folder.resolve(".env"), "FEED=postgres://feed:" + SECRET + "@127.0.0.1:1/feed\n");
    configure("skippr.yml", ", data_sink: data_sinks.lake");
    configure("undelivered.yml", "");
    sync("skippr.yml", 0, 10);
  }

  /** Syncs these ids without a sink, so that they stay in the log. */
  void log(int from, int to) throws IOException {
    sync("undelivered.yml", from, to);
  }

  /** The first example of this language after these words of a manual. */
  static String example(String page, String after, String language) throws IOException {
    String text = Files.readString(Child.ROOT.resolve("docs").resolve(page));
    assertThat(text).contains(after);
    String fence = "```" + language + "\n";
    int start = text.indexOf(fence, text.indexOf(after)) + fence.length();
    return text.substring(start, text.indexOf("```", start)).strip();
  }

  long pins() {
    try {
      return DiskLogLocation.of(folder.resolve("data"), "default", "parcels")
          .blobs()
          .list("pins")
          .size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as(what)
          .isLessThan(Duration.ofMinutes(2));
      Thread.sleep(20);
    }
  }

  private void configure(String file, String sinkKey) throws IOException {
    Files.writeString(folder.resolve(file), CONFIG.formatted(sinkKey, sink));
  }

  private void sync(String config, int from, int to) throws IOException {
    Files.writeString(
        folder.resolve("scans/" + from + ".jsonl"),
        IntStream.range(from, to)
            .mapToObj(
                id -> "{\"id\":" + id + ",\"depot\":\"" + (id % 4 == 0 ? "Hull" : "York") + "\"}\n")
            .collect(Collectors.joining()));
    Outcome synced = console.run("sync --once --pipeline parcels --config " + config);
    assertThat(synced.exitCode()).as("%s", synced).isZero();
  }
}
