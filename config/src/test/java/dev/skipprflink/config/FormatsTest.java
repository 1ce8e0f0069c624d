package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends ProjectTest {
  private static final Map<String, String> SAMPLES =
      new TreeMap<>(
          Map.of(
              "skippr.yml",
              Project.MINIMAL + "skippr:\n  workspace: café\n",
              "skipprd.toml",
              """
          [pipelines.parcels]
          data_source = "data_sources.scans"
          sync_frequency_seconds = 900
          [data_sources.scans]
          File = {path = './scans'}
          [skippr]
          workspace = "café"
          """,
              "skipprd.json",
              """
          {"pipelines": {"parcels": {"data_source": "data_sources.scans", "data_sink": null}},
           // A comment
           "data_sources": {"scans": {"File": {"path": "./scans"}}},
           "skippr": {"workspace": "café", "telemetry": false},}
          """));

  @ParameterizedTest
  @CsvSource({
    "UTF-8,false",
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16LE,false",
    "UTF-16BE,true",
    "UTF-16BE,false",
    "windows-1252,false"
  })
  void everyFormatAndEncodingGivesTheSamePipeline(String charset, boolean byteOrderMark) {
    PipelineConfig expected = project.yaml(SAMPLES.get("skippr.yml")).parcels();
    assertThat(expected.workspace()).isEqualTo("café");
    SAMPLES.forEach(
        (name, text) -> {
          String saved = (byteOrderMark ? "\uFEFF" : "") + text.replace("\n", "\r\n");
          project
              .file(name, saved.getBytes(Charset.forName(charset)))
              .variable("SKIPPR_CONFIG_FILE", name);
          assertThat(project.parcels()).isEqualTo(expected);
          assertThat(project.load().warnings()).hasSize(charset.startsWith("UTF") ? 0 : 1);
        });
  }

  @ParameterizedTest
  @CsvSource({"skippr.yml,8", "skipprd.toml,6", "skipprd.json,4"})
  void everyFormatKnowsItsLines(String name, int line) {
    assertThat(project.file(name, SAMPLES.get(name).replace("skippr", "skipr")).errors())
        .containsExactly(
            "unknown field 'skipr'; did you mean 'skippr'? (" + name + ":" + line + ")");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024", "007", "1.10", "no", "2031-03-09", "🚚"})
  void unquotedTextIsKeptAsWritten(String text) {
    assertThat(
            project.yaml(Project.MINIMAL + "skippr:\n  workspace: " + text).parcels().workspace())
        .isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# nothing",
        "---\n...\n",
        "{}",
        "pipelines:\ndata_sinks: ~\nskippr:\ndbt: [1]\n---\n"
      })
  void emptyFilesAndSectionsAreEmpty(String text) {
    assertThat(project.yaml(text).load().pipelineNames()).isEmpty();
  }

  @Test
  void tabsOutsideIndentationAreSpace() {
    project.yaml(
        "# 🚚\n\t\n"
            + Project.MINIMAL
                .replace("path: ./scans", "path:\t'a\tb'\t# note")
                .replace("File:", "File:\t"));
    assertThat(project.parcels().source().settings()).isEqualTo(new Project.FileSource("a\tb"));
  }

  @Test
  void ownKeysBeatMergedOnesAndEarlierMergesBeatLater() {
    project.yaml(
        """
        pipelines:
          a: &a {data_source: data_sources.s, sync_frequency_seconds: 1, buffer_threshold_bytes: 1}
          b: &b {sync_frequency_seconds: 2, buffer_threshold_seconds: 2}
          parcels: {buffer_threshold_bytes: 3, <<: [*a, *b]}
        data_sources: {s: {File: {path: p}}}
        """);
    PipelineConfig pipeline = project.parcels();
    assertThat(pipeline.syncFrequency()).hasSeconds(1);
    assertThat(pipeline.bufferThresholdAge()).hasSeconds(2);
    assertThat(pipeline.bufferThresholdBytes()).isEqualTo(3);
  }

  static Stream<Object[]> unreadable() {
    String bomb =
        "dbt:\n  a0: &a0 [x]\n"
            + IntStream.range(1, 30)
                .mapToObj(i -> "  a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n")
                .collect(Collectors.joining());
    return Stream.of(
        new Object[][] {
          {"skippr.yml", "skippr:\n\tworkspace: a", 2, "tab"},
          {"skippr.yml", "skippr:\n\u00a0\u00a0workspace: a", 2, "non-breaking space"},
          {"skippr.yml", "skippr:\n  workspace: “a”", 2, "curly quotes"},
          {"skippr.yml", "skippr:\n  workspace: a\n   tenant: b", 3, "indentation"},
          {"skippr.yml", "skippr:\n  workspace: 'a\n  tenant: b", 2, "never closed"},
          {"skippr.yml", "skippr:\n  workspace: \"C:\\Users\"", 2, "backslash"},
          {"skippr.yml", "skippr: {workspace: ${A}}", 1, "needs quotes"},
          {"skippr.yml", "skippr:\n  workspace:a", 1, "space after the colon"},
          {
            "skippr.yml",
            "skippr: {}\nskippr: {}",
            2,
            "duplicate key 'skippr', first given on line 1"
          },
          {"skippr.yml", "skippr: {}\n---\nskippr: {}", 3, "second YAML document"},
          {"skippr.yml", "skippr: {}\n\u0007", 2, "control character"},
          {"skippr.yml", "skippr: {}\na\0b\0", 2, "mixes encodings"},
          {"skippr.yml", "dbt: &a [*a]", 1, "no earlier anchor"},
          {"skippr.yml", "dbt: {<<: 1}", 1, "merges a map"},
          {"skippr.yml", "```yaml\nskippr: {}\n```", 1, "remove the ```"},
          {"skipprd.json", "```json\n{}\n```", 1, "remove the ```"},
          {"skipprd.toml", "```toml\ndbt = 1\n```", 1, "remove the ```"},
          {"skippr.yml", bomb, 18, "aliases expand"},
          {"skippr.yml", "[".repeat(100_000), 1, "levels deep"},
          {"skipprd.json", "[".repeat(100_000), 1, "levels deep"},
          {"skipprd.toml", "a = " + "[".repeat(10_000), 1, "levels deep"},
          {"skipprd.toml", "a" + ".a".repeat(10_000) + " = 1", 1, "levels deep"},
          {"skipprd.json", "{\"dbt\": 1,\n\"dbt\": 2}", 2, "duplicate key"},
          {"skipprd.json", "{\"dbt\": 1\n\"skippr\": {}}", 2, "comma is missing"},
          {"skipprd.json", "{\"dbt\": \"C:\\data\"}", 1, "backslash"},
          {"skipprd.json", "{}\n{}", 2, "second JSON document"},
          {"skipprd.toml", "dbt = 1\ndbt = 2", 2, "duplicate key"},
          {"skipprd.toml", "dbt = \"C:\\data\"", 1, "backslash"},
          {"skipprd.toml", "dbt = word", 1, "not in quotes"}
        });
  }

  @ParameterizedTest(name = "{0}: {3}")
  @MethodSource("unreadable")
  void anUnreadableFileNamesTheLineAndCause(String name, String text, int line, String cause) {
    assertThat(project.file(name, text).errors())
        .singleElement()
        .asString()
        .contains(cause, "(" + name + ":" + line);
  }

  @Test
  void theSizeIsBounded() {
    assertThat(project.yaml("#".repeat(1 << 20)).errors()).isEmpty();
    assertThat(project.yaml("#".repeat((1 << 20) + 1)).errors())
        .singleElement()
        .asString()
        .contains("limit of 1 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"skippr.yml", "skipprd.toml", "skipprd.json", ".env"})
  void aDamagedFileLoadsOrFailsWithPrintableProblems(String name) {
    String sample = SAMPLES.getOrDefault(name, "export A='x y' # c\nB=\"${A}\\n\"\nC=${B} d\n");
    int[] noise = "{}[]:,\"'\\\n\t #&*!|>%?-=.$<0u\u00a0\u001b\u0085🚚".codePoints().toArray();
    Random random = new Random(name.hashCode());
    int refused = 0;
    for (int round = 0; round < 400; round++) {
      StringBuilder text = new StringBuilder(sample);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(
            at, at + random.nextInt(3), Character.toString(noise[random.nextInt(noise.length)]));
      }
      List<String> errors = project.file(name, text.toString()).errors();
      assertThat(errors)
          .as(text.toString())
          .allMatch(
              error -> error.contains(name) && error.chars().noneMatch(Character::isISOControl));
      refused += errors.isEmpty() ? 0 : 1;
    }
    assertThat(refused).isBetween(50, 399);
  }
}
