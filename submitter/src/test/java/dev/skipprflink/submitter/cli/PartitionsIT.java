package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the example of the manual's page on partitions. */
class PartitionsIT extends InFolder {
  private static final String KEYS =
      "transform: {batch_partition_fields: to.city, batch_time_fields: at, batch_time_unit: day, batch_order_fields: id}";

  @Test
  void aQueryReadsEveryPartitionAndOpensOnlyThoseThatItNeeds() throws IOException {
    withKeys(KEYS);
    write(
        "scans/monday.jsonl",
        """
        {"id":3,"to":{"city":"Leeds"},"at":"2031-03-09T10:00:00Z"}
        {"id":2,"to":{"city":"York"},"at":"2031-03-09T23:30:00-01:00"}
        {"id":1,"to":{"city":"Leeds"},"at":"2031-03-09T11:00:00Z"}
        {"id":4}
        {"id":5,"to":{"city":null}}
        """);
    console.run("sync --once").quietly();

    Path data = directory.resolve("lake/raw/parcels/data");
    List<Path> files;
    try (Stream<Path> tree = Files.walk(data)) {
      files = tree.filter(Files::isRegularFile).sorted().toList();
    }
    assertThat(page("partitions.md"))
        .contains(KEYS)
        .contains(
            files.stream()
                .map(file -> data.relativize(file.getParent()).toString())
                .collect(Collectors.joining("\n", "text\n", "\n`")));
    assertThat(rows("SELECT id, \"to\" FROM parcels ORDER BY id"))
        .containsExactly(
            "1 {\"city\":\"Leeds\"}",
            "2 {\"city\":\"York\"}",
            "3 {\"city\":\"Leeds\"}",
            "4 null",
            "5 {\"city\":null}");

    Files.delete(files.get(1));
    assertThat(
            rows(
                "SELECT id, p.\"to\".city FROM parcels p WHERE p.\"to\".city = 'Leeds' OR \"at\" IS NULL ORDER BY id"))
        .containsExactly("1 Leeds", "3 Leeds", "4 null", "5 null");
  }

  @Test
  void minutesAreRefusedBeforeARowIsRead() throws IOException {
    withKeys(KEYS.replace("day", "minute"));
    String reason = "batch_time_unit minute does not work with an Iceberg sink";

    assertThat(console.run("doctor").out()).contains("[FAIL]", reason);
    assertThat(console.run("sync --once").refusal(1)).contains("skippr.yml", reason);
    assertThat(directory.resolve("data")).doesNotExist();
  }

  private List<String> rows(String sql) {
    List<String> rows = new ArrayList<>();
    json(console.run(List.of("query", "--plain", "--sql", sql)).quietly())
        .get("rows")
        .forEach(row -> rows.add(row.get(0).asText() + " " + row.get(1).asText()));
    return rows;
  }
}
