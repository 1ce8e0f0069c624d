package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest extends ProjectTest {
  @Test
  void aSecretHoldsOnlyItsReference() {
    Config config =
        project
            .variable("PW", "hunter2")
            .yaml(Project.withSource("HttpClient: {password: '${PW}'}"))
            .load();
    PipelineConfig pipeline = config.pipeline("parcels");
    Secret secret = ((Project.Api) pipeline.source().settings()).password().orElseThrow();
    assertThat(secret.resolve(config.environment())).isEqualTo("hunter2");
    assertThat(pipeline + " " + config.environment()).contains("${PW}").doesNotContain("hunter2");
    assertThatThrownBy(() -> secret.resolve(Environment.of(Map.of())))
        .hasMessageContainingAll("${PW}", "is not set");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "'hunter2${PW}'", "[hunter2]"})
  void aPlaintextSecretStopsItsPipeline(String value) {
    assertThat(
            project
                .yaml(Project.withSource("HttpClient: {password: " + value + "}"))
                .breaches("parcels"))
        .singleElement()
        .asString()
        .contains("secret field 'password' must be an unresolved ${ENV} reference")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HttpClient: {password:hunter2}",
        "HttpClient: {password: a,hunter2}",
        "HttpClient: {password: *hunter2}",
        "HttpClient: {password: !hunter2 }",
        "HttpClient: {password: !a!hunter2 }",
        "HttpClient: {password: @hunter2}",
        "HttpClient: {password: \"hunter2}",
        "HttpClient: {password: \"\\xhunter2\"}",
        "HttpClient: {pasword: hunter2}",
        "HttpClient: {password=hunter2: }",
        "HttpClient: password:hunter2",
        "HttpClient:\n      port: 80\n       password:hunter2",
        "HttpClient: {auth: {strategy: '${PW}', token: '${PW}'}}",
        "File: {path: p}\ndata_sinks: {a: {Duckdb: {warehouse: '${PW}'}}}"
      })
  void noYamlErrorShowsASecret(String entry) {
    project.variable("PW", "ftp://me:hunter2@host").yaml(Project.withSource(entry));
    assertThatThrownBy(project::load)
        .isInstanceOf(ConfigException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      skipprd.json | {"password": hunter2}
      skipprd.toml | password = hunter2
      .env | hunter2
      .env | PW="hunter2
      .env.local | PW="a"hunter2
      """)
  void noOtherErrorShowsASecret(String file, String text) {
    assertThatThrownBy(project.file(file, text)::load)
        .hasNoCause()
        .hasMessageContaining(file + ":1")
        .hasMessageNotContaining("hunter2");
  }
}
