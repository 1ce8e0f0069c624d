package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The DROP statements, and DISABLE while no sync runs. */
class DropIT extends Altering {
  private String savedNamespaces() {
    return json(console.run("metadata show").quietly()).get("namespaces").toString();
  }

  @Test
  void aPipelineWithNoSchemaIsNotFound() throws IOException {
    for (String statement :
        List.of(
            "ENABLE PIPELINE parcels",
            "DISABLE PIPELINE parcels",
            "DROP PIPELINE parcels",
            "DROP SCHEMA parcels",
            "ALTER TABLE parcels DROP COLUMN a")) {
      assertThat(refused(statement)).contains("Pipeline 'parcels' not found");
    }
    assertThat(refused("DROP TABLE parcels")).contains("Table parcels not found");
    assertThat(sql("DROP TABLE IF EXISTS raw.parcels").quietly()).contains("not found");
    assertThat(refused("DROP DATABASE other")).contains("Iceberg namespace of a sink: raw.");
    assertThat(sql("DROP DATABASE IF EXISTS raw").quietly()).contains("not found");
  }

  @Test
  void aDisabledPipelineIsSkippedUntilItIsEnabled() throws IOException {
    sync("{'id':1}");
    sql("DISABLE PIPELINE parcels").quietly();

    assertThat(sync("{'id':2}")).contains("Pipeline 'parcels' disabled, skipping.");
    assertThat(shown("parcels")).containsExactly("1");
    assertThat(sql("SHOW PIPELINE parcels").quietly())
        .contains("\"status\":\"disabled\"", "\"enabled\":false");
    assertThat(console.run("status").quietly()).startsWith("parcels: disabled");

    sql("ENABLE PIPELINE parcels").quietly();
    assertThat(sync("{'id':3}")).isEmpty();
    assertThat(shown("parcels")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void aSchemaIsDiscoveredAgainFromNothingOrFromTheTableThatOutlivedIt() throws IOException {
    write("scans/a.jsonl", "{\"id\":\"one\"}\n");
    console.run("discover").quietly();
    sql("DROP SCHEMA parcels").quietly();
    assertThat(savedNamespaces()).isEqualTo("[]");
    write("scans/a.jsonl", "{\"id\":1,\"kg\":0.5,\"hub\":\"York\",\"pin\":1}\n");
    ingestOnly();
    assertThat(refused("DROP SCHEMA parcels.parcels")).contains("the log holds 1 row");
    sync();
    alter("RENAME COLUMN hub TO depot", "DROP COLUMN pin");

    sql("DROP SCHEMA parcels.parcels").quietly();
    assertThat(savedNamespaces()).isEqualTo("[]");
    assertThat(refused("ALTER TABLE parcels DROP COLUMN kg"))
        .contains("was dropped. Run skipprd sync");
    assertThat(shown("parcels")).containsExactly("1,0.5,York");
    sync("{'id':2,'kg':3,'hub':'Hull','pin':2}");

    assertThat(sql("ALTER TABLE parcels DROP COLUMN pin").quietly()).contains("already applied");
    assertThat(header()).containsExactly("id", "kg", "depot");
    assertThat(lake().rows())
        .containsExactlyInAnyOrder("Record(1, 0.5, York)", "Record(2, 3.0, Hull)");
  }

  @Test
  void aDroppedTableTakesItsRowsAndFilesAndTheSourceIsNotReadAgain() throws IOException {
    withKeys("transform: {namespace_fields: kind}");
    sync("{'kind':'a','id':1}", "{'kind':'b','id':2}");
    ingestOnly("{'kind':'a','id':3}", "{'kind':'b','id':4}");

    assertThat(select("DROP TABLE raw.a")).containsExactly("parcels,a,dropped");
    assertThat(directory.resolve("lake/raw/a")).doesNotExist();
    assertThat(select("SHOW TABLES")).containsExactly("parcels,b", "parcels,_dl_parcels");
    assertThat(refused("DROP DATABASE raw")).contains("not empty", "raw.b");
    sync("{'kind':'a','id':5}");
    assertThat(shown("a")).containsExactly("a,5");
    assertThat(shown("b")).containsExactly("b,2", "b,4");

    sql("DROP TABLE parcels.a").quietly();
    sql("DROP TABLE b").quietly();
    assertThat(select("DROP DATABASE raw")).containsExactly("raw,dropped");
    assertThat(directory.resolve("lake")).isEmptyDirectory();
    assertThat(directory.resolve("data"))
        .isDirectoryRecursivelyContaining("glob:**.json")
        .satisfies(
            data -> {
              try (var files = Files.walk(data)) {
                assertThat(files).noneMatch(file -> file.toString().endsWith(".seg"));
              }
            });
  }

  @Test
  void aDroppedPipelineStartsFromNothingAndItsTableStays() throws IOException {
    sync("{'id':1}", "broken");
    sql("DISABLE PIPELINE parcels").quietly();

    assertThat(sql("DROP PIPELINE parcels").err()).contains("The sink keeps its tables (parcels)");
    assertThat(savedNamespaces()).isEqualTo("[]");
    assertThat(deadletters()).isEmpty();
    assertThat(refused("ENABLE PIPELINE parcels")).contains("Pipeline 'parcels' not found");
    assertThat(refused("SHOW PIPELINE parcels")).contains("Pipeline 'parcels' not found");
    assertThat(shown("parcels")).containsExactly("1");

    sql("DROP TABLE parcels").quietly();
    sync("{'id':2}");
    assertThat(shown("parcels")).containsExactlyInAnyOrder("1", "2");
    assertThat(deadletters()).hasSize(1);
  }

  @Test
  void aTableThatTwoPipelinesFillIsDroppedForBothAndAnAdoptedOneLeavesItsFiles()
      throws IOException {
    ForeignTable theirs = ForeignTable.create(directory, "a", ID_AND_NOTE);
    String file = theirs.append(List.of(1, "old")).location();
    String keys =
        "{data_source: data_sources.scans, data_sink: data_sinks.lake, transform: {namespace_fields: note}}";
    write(
        "skippr.yml",
        ADOPTING.replaceFirst("  parcels: .*", "  parcels: " + keys + "\n  letters: " + keys));
    sync("{'id':2,'note':'a'}");

    assertThat(sql("ALTER TABLE letters.a RENAME COLUMN id TO no").err())
        .contains("Another pipeline has filled");
    assertThat(select("DROP TABLE letters.a"))
        .containsExactly("letters,a,dropped", "parcels,a,dropped");
    assertThat(Path.of(file)).exists();
    sync("{'id':3,'note':'a'}");
    assertThat(shown("a")).containsExactly("3,a", "3,a");
  }
}
