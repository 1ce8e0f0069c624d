package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest extends ProjectTest {
  private static final String WITH_SINK = Project.withPipelineKey("data_sink: data_sinks.lake");
  private static final String LINKED =
      WITH_SINK + "data_sinks: {lake: {schema_sink: schema_sinks.lake, Duckdb: {warehouse: w}}}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {"Duckdb: ", "Duckdb: {}", "Duckdb: {warehouse: w, table_namespace: default}"})
  void anEmptyOrEqualSchemaSinkMatches(String entry) {
    assertThat(
            project
                .yaml(LINKED + "schema_sinks: {lake: {" + entry + "}}")
                .parcels()
                .sink()
                .orElseThrow()
                .settings())
        .isEqualTo(new Project.Lake("w", "default"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      lake: {Duckdb: {warehouse: other}} | configs must be equal, but differ in warehouse;
      lake: {SkipprLake: {warehouse: w}} | must be Duckdb, not SkipprLake
      pond: {Duckdb: {}} | references 'schema_sinks.lake', but 'lake' is not defined.
      """)
  void anyOtherSchemaSinkStopsThePipeline(String entry, String message) {
    assertThat(project.yaml(LINKED + "schema_sinks: {" + entry + "}").breaches("parcels"))
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void aTableNamespaceHasOneSink() {
    project.yaml(
        """
        pipelines:
          a: {data_source: data_sources.s, data_sink: data_sinks.one}
          b: {data_source: data_sources.s, deadletter_sink: deadletter_sinks.two}
          c: {data_source: data_sources.s, data_sink: data_sinks.three}
          d: {data_source: data_sources.s, data_sink: data_sinks.three}
        data_sources: {s: {File: {path: p}}}
        data_sinks: {one: {Duckdb: {warehouse: w}}, three: {Duckdb: {warehouse: w, table_namespace: n}}}
        deadletter_sinks: {two: {SkipprLake: {warehouse: w}}}
        """);
    assertThat(project.breaches("a"))
        .isEqualTo(project.breaches("b"))
        .singleElement()
        .asString()
        .contains("'data_sinks.one' and 'deadletter_sinks.two' write to the same table namespace");
    assertThat(project.breaches("c")).isEmpty();
    assertThat(project.breaches("d")).isEmpty();
  }

  @Test
  void aReferencePointsOnlyIntoItsOwnSection() {
    assertThat(
            project
                .yaml(Project.MINIMAL.replace("data_sources.scans", "data_sinks.scans"))
                .breaches("parcels"))
        .singleElement()
        .asString()
        .contains("must have the form data_sources.<name>. Did you mean 'data_sources.scans'?");
  }

  @Test
  void anUnbuiltConnectorStopsOnlyItsOwnPipeline() {
    project.yaml(
        """
        pipelines:
          stream: {data_source: data_sources.bus, data_sink: data_sinks.far}
          parcels: {data_source: data_sources.scans}
        data_sources: {bus: {Kafka: {topic: t}}, scans: {File: {path: p}}}
        data_sinks: {far: {SkipprLake: {warehouse: 's3://b'}}}
        """);
    assertThat(project.load().pipelineNames()).containsExactly("stream", "parcels");
    assertThat(project.parcels().source().entryName()).isEqualTo("scans");
    assertThat(project.breaches("stream"))
        .containsExactly(
            "connector 'Kafka' is not supported yet; available: File, HttpClient (skippr.yml:4, at data_sources.bus.Kafka)",
            "an s3:// warehouse is not supported yet (skippr.yml:5, at data_sinks.far.SkipprLake)");
  }

  @ParameterizedTest
  @CsvSource({"RESET_OFFSETS,1", "RESET_METADATA,true"})
  void anUnbuiltVariableStopsThePipeline(String name, String value) {
    assertThat(project.yaml(Project.MINIMAL).variable(name, value).breaches("parcels"))
        .singleElement()
        .asString()
        .contains("not supported yet", "variable " + name);
  }

  @Test
  void noTransformVariableIsSilentlyIgnored() {
    List<String> names = new ArrayList<>();
    for (SettingDescription setting : SettingType.Block.of(TransformSettings.class).settings()) {
      setting.variable().ifPresent(names::add);
    }
    names.forEach(name -> project.variable(name, name.endsWith("UNIT") ? "day" : "true"));
    List<String> one = List.of("true");
    assertThat(project.yaml(Project.MINIMAL).load().pipeline("parcels").transform())
        .isEqualTo(
            new Transform(
                new Transform.Reshape("true", true, Map.of(), false, false),
                one,
                List.of(),
                List.of(),
                new Transform.Files(one, one, one, "day", "true", one)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type: ingest",
        "chaos_mode: no",
        "transform:",
        "transform: {ops: [], flatten_events: false, inject_fields: {}}"
      })
  void aKeyAtItsDefaultIsHarmless(String line) {
    assertThat(project.yaml(Project.withPipelineKey(line)).breaches("parcels")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "SKIPPR_OFFSET_STORE, SKIPPR_STORE_TYPE, sled",
    "SKIPPR_OFFSET_DYNAMODB_TABLE, SKIPPR_STORE_NAME, offsets",
    "SKIPPR_STORAGE_MODE, SKIPPRD_EL_STORAGE_MODE, local"
  })
  void anEarlierNameOfAVariableWarnsUntilThePresentOneIsSet(
      String old, String present, String value) {
    assertThat(project.yaml(Project.MINIMAL).variable(old, "not read").load().warnings())
        .containsExactly("variable " + old + " is ignored; its name is now " + present);
    assertThat(project.variable(present, value).load().warnings()).isEmpty();
  }

  @Test
  void storageModeS3WithNoBucketWarnsOnlyIfItWasAskedFor() {
    assertThat(project.yaml(Project.MINIMAL).load().warnings()).isEmpty();
    assertThat(project.variable("SKIPPRD_EL_STORAGE_MODE", "s3").load().warnings())
        .singleElement()
        .asString()
        .contains("stay local");
    assertThat(
            project
                .variable("SKIPPRD_EL_STORAGE_MODE", "local")
                .variable("SKIPPR_S3_BUCKET", "b")
                .breaches("parcels"))
        .isEmpty();
  }
}
