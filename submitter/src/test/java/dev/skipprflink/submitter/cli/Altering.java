package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder whose pipeline is changed by statements. */
abstract class Altering extends Adopting {
  Outcome sql(String statement) {
    return console.run(List.of("query", "--plain", "--sql", statement));
  }

  /** Each must succeed with no warning. */
  void alter(String... actions) {
    for (String action : actions) {
      assertThat(sql("ALTER TABLE parcels " + action).quietly()).contains("\"altered\"");
    }
  }

  /** The message of a statement that must fail, and leave every stored file as it was. */
  String refused(String statement) throws IOException {
    Map<Path, Long> before = stored();
    String message = sql(statement).refusal(1);
    assertThat(stored()).isEqualTo(before);
    return message;
  }

  ForeignTable lake() {
    return ForeignTable.load(directory, "parcels");
  }

  /** The table's fields, as {@code id:name}. */
  List<String> fields() {
    return lake().table().schema().columns().stream()
        .map(field -> field.fieldId() + ":" + field.name())
        .toList();
  }

  List<String> header() {
    return json(console.run("df --pipeline parcels").quietly())
        .get("header")
        .valueStream()
        .map(name -> name.asText())
        .toList();
  }

  /** Reads these lines into the log, and leaves them undelivered. */
  void ingestOnly(String... lines) throws IOException {
    String config = Files.readString(directory.resolve("skippr.yml"));
    write("skippr.yml", config.replace(", data_sink: data_sinks.lake", ""));
    sync(lines);
    write("skippr.yml", config);
  }

  private Map<Path, Long> stored() throws IOException {
    Map<Path, Long> sizes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().endsWith(".log")) {
          sizes.put(file, Files.size(file));
        }
      }
    }
    return sizes;
  }
}
