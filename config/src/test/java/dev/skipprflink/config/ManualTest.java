package dev.skipprflink.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of docs/configuration.md, and compares its tables with the declarations. */
class ManualTest extends ProjectTest {
  private String manual;

  @BeforeEach
  void readManual() throws IOException {
    manual =
        Files.readString(Path.of(System.getProperty("project.root"), "docs", "configuration.md"));
  }

  private List<String> examples(String language) {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(manual)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"yaml", "toml", "json"})
  void everyExamplePassesDoctor(String language) {
    assertThat(examples(language)).isNotEmpty();
    for (String example : examples(language)) {
      assertThat(
              Doctor.check(
                  project.file("skipprd." + language, example).load(),
                  Optional.empty(),
                  name -> List.of()))
          .allMatch(Check::ok);
    }
  }

  @Test
  void theEnvExampleMeansWhatItSays() {
    assertThat(project.file(".env", examples("dotenv").get(0)).load().environment().asMap())
        .isEqualTo(
            Map.of(
                "REGION",
                "north",
                "PASSWORD",
                "p#ss $word",
                "GREETING",
                "two\nlines",
                "FOLDER",
                "/srv/north"));
  }

  @Test
  void theErrorExampleIsWhatIsPrinted() {
    project.yaml(
        examples("yaml").get(0).replace("data_sink:", "data_snk:").replace("Duckdb", "DuckDB"));
    assertThatThrownBy(project::load)
        .hasMessage(examples("text").get(0).strip().replace("/srv/depot", directory.toString()));
  }

  @ParameterizedTest
  @ValueSource(classes = {EngineSettings.class, EngineSettings.Store.class, PipelineSettings.class})
  void everyKeyIsDocumentedWithItsDefaultAndVariable(Class<?> settings) {
    String unbuilt = manual.substring(manual.indexOf("## Not supported yet"));
    for (SettingDescription setting : SettingType.Block.of(settings).settings()) {
      if (setting.type() instanceof SettingType.Scalar && !unbuilt.contains("`" + setting.key())) {
        assertThat(manual)
            .contains(
                setting.key() + "` |" + cell(setting.defaultValue()) + cell(setting.variable()));
      }
    }
  }

  private static String cell(Optional<String> text) {
    return text.map(value -> " `" + value + "` |").orElse(" |");
  }
}
