package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest extends ProjectTest {
  @Test
  void bindsEveryType() {
    project
        .variable("T", "abc")
        .yaml(
            Project.withSource(
                "HttpClient: {version: 1.2, port: '8080', s3_part_bytes: 5_000_000_000, retry: No, tables: [007, '${T}'], headers: {X-Id: 1.10}, auth: {strategy: bearer, token: '${T}'}}"));
    assertThat(project.parcels().source().settings())
        .isEqualTo(
            new Project.Api(
                8080,
                Optional.empty(),
                Optional.of(5_000_000_000L),
                false,
                List.of("007", "abc"),
                Map.of("X-Id", "1.10"),
                Optional.of(new Project.Auth("bearer", new Secret("T")))));
  }

  @Test
  void anEmptyBlockTakesTheDefaults() {
    assertThat(project.yaml(Project.withSource("HttpClient:")).parcels().source().settings())
        .isEqualTo(
            new Project.Api(
                80,
                Optional.empty(),
                Optional.empty(),
                true,
                List.of(),
                Map.of(),
                Optional.empty()));
  }

  @Test
  void theDeclarationIsAvailableAsData() {
    assertThat(SettingType.Block.of(Project.Auth.class).settings())
        .extracting(
            SettingDescription::key,
            SettingDescription::type,
            SettingDescription::required,
            SettingDescription::choices)
        .containsExactly(
            tuple("strategy", SettingType.Scalar.TEXT, true, List.of("basic", "bearer")),
            tuple("token", SettingType.Scalar.SECRET, true, List.of()));
  }

  @Test
  void aComponentWithoutTheAnnotationIsABug() {
    record Undeclared(String path) {}
    assertThatThrownBy(() -> SettingType.Block.of(Undeclared.class))
        .hasMessageContainingAll("path", "has no @Setting");
  }

  @Test
  void reportsEveryProblemInFileOrder() {
    project.yaml(
        """
        pipelines:
          parcels:
            data_source: data_sources.scan
            chaos_mode: maybe
        data_sources:
          scans:
            File:
              pth: ./scans
        data_sinks:
          lake:
            Duckdb: {}
        skipr: {}
        """);
    assertThat(project.errors())
        .containsExactly(
            "data_source references 'data_sources.scan', but 'scan' is not defined. Did you mean 'data_sources.scans'? (skippr.yml:3, at pipelines.parcels.data_source)",
            "expected true or false, but found 'maybe' (skippr.yml:4, at pipelines.parcels.chaos_mode)",
            "unknown field 'pth'; did you mean 'path'? (skippr.yml:8, at data_sources.scans.File)",
            "missing field 'warehouse': Root of the tables. (skippr.yml:11, at data_sinks.lake.Duckdb)",
            "unknown field 'skipr'; did you mean 'skippr'? (skippr.yml:12)");
  }

  @Test
  void aSingleProblemIsOneLine() {
    assertThatThrownBy(project.yaml("pipeline: {}")::load)
        .hasMessage(
            "Invalid Skippr configuration in '"
                + directory.resolve("skippr.yml")
                + "': unknown field 'pipeline'; did you mean 'pipelines'? (skippr.yml:1)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      data_sources: {a: {file: {path: x}}} | unknown connector type 'file' for data_sources; did you mean 'File'?
      data_sinks: {a: {Iceberg: {}}} | unknown connector type 'Iceberg'
      schema_sinks: {a: {Stdout: {}}} | unknown connector type 'Stdout' for schema_sinks
      data_sources: {a: } | needs a connector type
      data_sources: {a: {File: {path: x}, S3: {}}} | exactly one connector type
      data_sources: {a: {HttpClient: , port: 1}} | indented below 'HttpClient'
      data_sources: {a.b: {File: {path: x}}} | must be non-empty and contain no '.'
      data_sources: {a: {HttpClient: {port: 65536}}} | from 1 to 65535, but found '65536'
      data_sources: {a: {HttpClient: {s3_part_bytes: 9223372036854775808}}} | expected a whole number
      data_sources: {a: {HttpClient: {tables: t}}} | expected a list
      data_sources: {a: {File: {path: [x]}}} | expected a single value, but found a list
      data_sinks: {a: {Duckdb: {warehouse: 'ftp://x'}}} | cannot use ftp://x (skippr.yml:1, at data_sinks.a.Duckdb.warehouse)
      data_sinks: {a: {Duckdb: {warehouse: x, schema_sink: y}}} | beside the connector type
      data_sinks: {a: {Duckdb: {warehouse: x}, schema_snk: y}} | did you mean 'schema_sink'?
      pipelines: [a] | no dash
      pipelines: {WAL: {}} | is reserved
      pipelines: {a/b: {}} | no slash
      pipelines: {rides: {}, RIDES: {}} | only by case
      pipelines: {"a\\e[2J": {}} | 'a\\u001b[2J' must contain no
      pipelines: {a: {data_dir: ~/x}} | ~ is not expanded
      pipelines: {a: {data_dir: "\\0"}} | file names cannot hold
      pipelines: {a: {max_deadletter_ratio: 1.5}} | a number from 0 to 1
      pipelines: {a: {type: copy, cdc: {}}} | cannot go with type: copy
      pipelines: {a: {cdc: {business_key_columns: [id]}}} | expected one of: default, namespaces
      pipelines: {a: {transform: {batch_time_unit: day}}} | Config dependency missing:
      pipelines: {a: {transform: {partition_allowed_values: x}}} | Config dependency missing:
      pipelines: {a: {transform: {ops: [{filter: x, project: [y]}]}}} | cast (skippr.yml:1, at pipelines.a.transform.ops[0])
      pipelines: {a: {transform: {aggregates: [{id: x, key_fields: [k], measures: {n: {}}}]}}} | exactly one of: sum, count
      skippr: {workspace: ..} | must not be empty, '.' or '..'
      skippr: {store: {type: dynamodb}} | needs a table
      """)
  void aBadValueFailsTheLoad(String yaml, String message) {
    assertThat(project.yaml(yaml).errors())
        .anySatisfy(error -> assertThat(error).contains(message));
  }
}
