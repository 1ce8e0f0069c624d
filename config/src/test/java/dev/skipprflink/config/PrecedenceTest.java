package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PrecedenceTest extends ProjectTest {
  @Test
  void defaults() {
    PipelineConfig pipeline = project.yaml(Project.MINIMAL).parcels();
    assertThat(pipeline.source().settings()).isEqualTo(new Project.FileSource("./scans"));
    assertThat(pipeline)
        .isEqualTo(
            new PipelineConfig(
                "parcels",
                "default",
                directory.resolve("data"),
                StorageConfig.LOCAL,
                pipeline.source(),
                Optional.empty(),
                Optional.empty(),
                Duration.ofSeconds(900),
                10485760,
                Duration.ofSeconds(60),
                Transform.NONE,
                SchemaPolicy.DEFAULT,
                Optional.empty(),
                RowKeys.OF_THE_SOURCE,
                false));
  }

  @Test
  void theFileBeatsAVariableWhichBeatsTheDefault() {
    PipelineConfig pipeline =
        project
            .yaml(Project.withPipelineKey("sync_frequency_seconds: 5"))
            .variable("SYNC_FREQUENCY", "not read")
            .variable("WORKSPACE_NAME", "depot")
            .variable("BUFFER_THRESHOLD_BYTES", "7")
            .variable("BUFFER_THRESHOLD_SECONDS", "")
            .parcels();
    assertThat(pipeline.syncFrequency()).hasSeconds(5);
    assertThat(pipeline.workspace()).isEqualTo("depot");
    assertThat(pipeline.bufferThresholdBytes()).isEqualTo(7);
    assertThat(pipeline.bufferThresholdAge()).hasSeconds(60);
  }

  @Test
  void aFlagBeatsItsVariableAndLosesToTheFile() {
    project
        .yaml(Project.MINIMAL)
        .variable("SKIPPR_STORE_TYPE", "not read")
        .variable("WAL_STORAGE", "s3")
        .flags(
            new Overrides(
                Optional.empty(),
                Optional.of("disk"),
                Optional.empty(),
                Optional.of("dynamodb"),
                Optional.of("t")));
    assertThat(project.parcels().storage().entryTable()).contains("t");
    assertThat(
            project
                .yaml(Project.MINIMAL + "skippr: {store: {type: sled}}")
                .parcels()
                .storage()
                .entryTable())
        .isEmpty();
  }

  @Test
  void aBadVariableIsReportedOnceByName() {
    assertThat(
            project
                .yaml("pipelines: {a: {}, b: {}}")
                .variable("SYNC_FREQUENCY", "10m")
                .variable("WAL_STORAGE", "tape")
                .errors())
        .containsExactly(
            "expected a whole number from 0 to 2147483647, but found '10m' (variable SYNC_FREQUENCY)",
            "unknown value 'tape'; expected one of: disk, s3, clustered (variable WAL_STORAGE)");
  }

  @Test
  void envFillsGapsAndEnvLocalOverridesAll() {
    Config config =
        project
            .variable("SET", "shell")
            .variable("EMPTY", "")
            .variable("LOCAL", "shell")
            .file(
                ".env", "SET=env\nEMPTY=env\nNEW=first\nNEW=env\nLOCAL=env\nPIPELINE_NAME=parcels")
            .file(".env.local", "LOCAL=local")
            .load();
    assertThat(config.environment().asMap())
        .isEqualTo(
            Map.of(
                "SET",
                "shell",
                "EMPTY",
                "env",
                "NEW",
                "env",
                "LOCAL",
                "local",
                "PIPELINE_NAME",
                "parcels"));
    assertThat(config.selectedPipeline(Optional.empty())).contains("parcels");
    assertThat(config.selectedPipeline(Optional.of("other"))).contains("other");
  }

  @Test
  void onlyAWholeTextValueExpands() {
    project.variable("DAY", "9");
    assertThat(
            project
                .yaml(Project.withSource("File: {path: '${DAY}'}"))
                .parcels()
                .source()
                .settings())
        .isEqualTo(new Project.FileSource("9"));
    assertThat(
            project
                .yaml(Project.withSource("File: {path: 'logs/${DAY}'}"))
                .parcels()
                .source()
                .settings())
        .isEqualTo(new Project.FileSource("logs/${DAY}"));
    assertThat(project.yaml(Project.withPipelineKey("buffer_threshold_bytes: ${DAY}")).errors())
        .singleElement()
        .asString()
        .contains("${DAY}, which expands only in text fields");
  }

  @Test
  void everyReferenceMustResolveEvenIfUnused() {
    project
        .yaml(Project.MINIMAL + "  spare:\n    Kafka:\n      topic: ${A}\n      brokers: ['${B}']")
        .variable("B", "");
    assertThat(project.errors())
        .anyMatch(
            e ->
                e.startsWith(
                        "skippr.yml references ${A} at data_sources.spare.Kafka.topic, but that environment variable is not set")
                    && e.endsWith("(skippr.yml:10)"))
        .anyMatch(
            e ->
                e.contains(
                    "${B} at data_sources.spare.Kafka.brokers[0], but that environment variable is empty"));
  }
}
