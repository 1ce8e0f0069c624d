package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigWriterTest extends ProjectTest {
  private static final ConnectorType FILE = Project.CONNECTORS.get(0);
  private static final ConnectorType API = Project.CONNECTORS.get(1);
  private static final ConnectorType DUCKDB = Project.CONNECTORS.get(2);
  private static final ConnectorType LAKE = Project.CONNECTORS.get(3);
  private static final String PAIR =
      """
      pipelines:
        p: {data_sink: data_sinks.lake}
      data_sinks:
        lake: {Duckdb: {warehouse: a}, schema_sink: schema_sinks.tables}
      schema_sinks:
        tables: {Duckdb: {warehouse: a}}
      """;

  private ConfigWriter writer() {
    return new ConfigWriter(
        directory, Environment.of(Map.of()), Optional.empty(), Project.CONNECTORS);
  }

  private String save(Consumer<Draft> change) throws IOException {
    writer().save(change);
    return Files.readString(directory.resolve("skippr.yml"));
  }

  private String refusal(Consumer<Draft> change) throws IOException {
    String before = Files.readString(directory.resolve("skippr.yml"));
    String message = catchThrowableOfType(SkipprException.class, () -> save(change)).getMessage();
    assertThat(directory.resolve("skippr.yml")).hasContent(before);
    return message;
  }

  private static Consumer<Draft> source(String name, ConnectorType type, Map<String, ?> fields) {
    return draft -> draft.connect(Section.DATA_SOURCES, "parcels", name, type, fields);
  }

  private static Consumer<Draft> sink(Map<String, ?> fields) {
    return draft -> draft.connect(Section.DATA_SINKS, "p", "lake", DUCKDB, fields);
  }

  private static Consumer<Draft> schemaSink(ConnectorType type, Map<String, ?> fields) {
    return draft -> draft.connect(Section.SCHEMA_SINKS, "p", "tables", type, fields);
  }

  @Test
  void textAndTypedValuesGiveOneFileInTheDeclaredOrder() throws IOException {
    String typed =
        save(
            source(
                "api",
                API,
                Map.of(
                    "retry",
                    false,
                    "port",
                    81,
                    "password",
                    new Secret("PW"),
                    "tables",
                    List.of(7))));
    Files.delete(directory.resolve("skippr.yml"));

    assertThat(
            save(
                source(
                    "api",
                    API,
                    Map.of(
                        "tables",
                        List.of("7"),
                        "password",
                        "${PW}",
                        "port",
                        "081",
                        "retry",
                        "No"))))
        .isEqualTo(typed)
        .isEqualTo(
            """
            pipelines:
              parcels:
                data_source: data_sources.api
            data_sources:
              api:
                HttpClient:
                  port: 81
                  password: "${PW}"
                  retry: false
                  tables:
                    - "7"
            """);
  }

  @Test
  void aGivenBlockReplacesTheOldOneAndTheRestStays() throws IOException {
    String before = Project.withSource("HttpClient: {port: 1, headers: {a: b, c: d}}");
    project.yaml(before);

    assertThat(save(source("scans", API, Map.of("headers", Map.of("e", "f")))))
        .isEqualTo(before.replace("a: b, c: d", "e: f"));
    assertThat(writer().save(source("scans", API, Map.of("port", 1))).changed()).isFalse();
  }

  @Test
  void aVariableIsNeverExpandedAndNeedNotBeSet() throws IOException {
    project.file(".env", "SET=hunter2").yaml("pipelines: {other: {data_source: '${UNSET}'}}");
    save(source("scans", FILE, Map.of("path", "${SET}")));

    assertThat(
            save(
                source(
                    "api", API, Map.of("auth", Map.of("strategy", "${UNSET}", "token", "${SET}")))))
        .contains("path: \"${SET}\"", "strategy: \"${UNSET}\"")
        .doesNotContain("hunter2");
  }

  @Test
  void whatIsNotValidIsNotWritten() throws IOException {
    project.yaml(Project.MINIMAL);

    assertThat(refusal(source("api", API, Map.of("password", "hunter2"))))
        .contains(
            "secret field 'password' must be an unresolved ${ENV} reference",
            "(skippr.yml, at data_sources.api")
        .doesNotContain("hunter2");
    assertThat(refusal(source("scans", API, Map.of())))
        .contains("plugin name 'scans' already uses File, not HttpClient");
    assertThat(refusal(source("a.b", API, Map.of())))
        .contains("must be non-empty and contain no '.'");
    assertThat(refusal(source("more", FILE, Map.of()))).contains("missing field 'path'");
    assertThat(refusal(source("api", API, Map.of("prot", 1)))).contains("did you mean 'port'?");
    assertThat(refusal(source("api", API, Map.of("port", "x"))))
        .contains("expected a whole number");
    assertThat(refusal(sink(Map.of("warehouse", "ftp:x")))).contains("cannot use ftp:x");
    assertThat(refusal(draft -> draft.pipeline("wal", Map.of()))).contains("is reserved");
    assertThat(refusal(schemaSink(DUCKDB, Map.of())))
        .contains("connect schema-sink requires a data_sink");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          data_sources: {old: {HttpClient: {password: hunter2}}} | in .env (skippr.yml:2, at data_sources.old
          pipelines: {old: {data_source: data_sources.gone}} | but 'gone' is not defined
          pipelines: {old: {}, old: {}} | duplicate key 'old'
          pipelines: [old] | is not a map of keys
          pipelines: { | not valid YAML
          just words | expected a map of keys
          """)
  void aFaultAlreadyInTheFileBlocksAWrite(String text, String message) throws IOException {
    project.yaml("\n" + text);

    assertThat(refusal(source("scans", FILE, Map.of("path", "x"))))
        .contains(message)
        .doesNotContain("hunter2");
  }

  @Test
  void aHalfBuiltPipelineOrAnUnsupportedSettingIsWritten() {
    project.yaml("pipelines: {later: {data_sink: data_sinks.none}}");

    assertThat(writer().save(sink(Map.of("warehouse", "s3://b"))).warnings())
        .singleElement()
        .asString()
        .contains("an s3:// warehouse is not supported yet");
  }

  @Test
  void aNewSchemaSinkCopiesItsSinkAndMustAgreeWithIt() throws IOException {
    save(sink(Map.of("warehouse", "a", "table_namespace", "raw")));

    assertThat(refusal(schemaSink(DUCKDB, Map.of("warehouse", "b"))))
        .contains("configs must be equal");
    assertThat(refusal(schemaSink(LAKE, Map.of("warehouse", "a"))))
        .contains("configs must be equal");
    assertThat(save(schemaSink(DUCKDB, Map.of())))
        .endsWith(
            """
                schema_sink: schema_sinks.tables
            schema_sinks:
              tables:
                Duckdb:
                  warehouse: a
                  table_namespace: raw
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{warehouse: a}", "{}", "*same"})
  void anEditToEitherOfAPairChangesBoth(String schemaSink) throws IOException {
    String before =
        PAIR.replace("{warehouse: a},", "&same {warehouse: a},")
            .replace("{warehouse: a}}", schemaSink + "}");
    project.yaml(before);

    assertThat(save(sink(Map.of("warehouse", "b")))).isEqualTo(before.replace(": a}", ": b}"));
    assertThat(save(schemaSink(DUCKDB, Map.of("warehouse", "c"))))
        .isEqualTo(before.replace(": a}", ": c}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "'${UNSET}'"})
  void aPairThatAlreadyDiffersIsRefused(String warehouse) throws IOException {
    project.yaml(PAIR.replace("a}}", warehouse + "}}"));

    assertThat(refusal(sink(Map.of("warehouse", "c")))).contains("configs must be equal");
  }

  @Test
  void aSaveKeepsTheLinkAndThePermissions() throws IOException {
    Path real = directory.resolve("shared/real.yml");
    Files.createSymbolicLink(directory.resolve("skippr.yml"), Path.of("shared/real.yml"));
    writer().save(source("one", API, Map.of()));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-rw----"));

    assertThat(save(source("two", API, Map.of()))).contains("one:", "two:");

    assertThat(directory.resolve("skippr.yml")).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-rw----");
    assertThat(real.getParent().toFile().list()).containsExactly("real.yml");
  }

  @Test
  void aSaveThatLosesTheRaceToCreateTheFileIsAppliedToTheWinners() throws IOException {
    Consumer<Draft> overtaken =
        draft -> {
          if (Files.notExists(writer().file())) {
            project.yaml(Project.MINIMAL);
          }
        };

    assertThat(save(overtaken.andThen(source("api", API, Map.of())))).contains("scans:", "api:");
  }
}
