package dev.skipprflink.sql.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.ConfigLoader;
import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.Overrides;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.ops.OpsException;
import dev.skipprflink.sql.ops.syntax.TypeNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/ops.md. */
class OpsManualIT {
  public record Source() implements ConnectorSettings {}

  private final String manual;

  OpsManualIT() throws IOException {
    manual = Files.readString(Path.of(System.getProperty("project.root"), "docs", "ops.md"));
  }

  @Test
  void theOpsGiveTheRowThatIsShown(@TempDir Path folder) throws IOException, OpsException {
    MatchResult example = all("(?s)```yaml\n(.*?)```\n```text\n(.*?)```").get(0);
    Files.writeString(
        folder.resolve("skippr.yml"),
        "pipelines:\n  p:\n    data_source: data_sources.s\n"
            + example.group(1).indent(4)
            + "data_sources:\n  s: {File: {}}\n");
    List<Transform.Op> ops =
        ConfigLoader.load(
                folder,
                Environment.of(Map.of()),
                Overrides.NONE,
                List.of(new ConnectorType(Role.SOURCE, "File", Source.class)))
            .pipeline("p")
            .transform()
            .ops();
    Scans.Result result =
        Scans.run(
            Scans.compile(Scans.COLUMNS, ops.toArray(Transform.Op[]::new)),
            Scans.COLUMNS,
            List.of(Scans.FULL));
    assertThat(
            IntStream.range(0, result.columns().size())
                .mapToObj(i -> result.columns().get(i) + " = " + result.rows().get(0).get(i)))
        .containsExactlyElementsOf(example.group(2).lines().toList());
  }

  @Test
  void theExpressionsGiveWhatIsShown() {
    for (List<String> row : table("Expression | Gives")) {
      assertThat(Scans.evaluate(row.get(0), Scans.FULL)).isEqualTo(row.get(1) + " : " + row.get(2));
    }
    for (List<String> row : table("Expression | Fails with")) {
      assertThat(Scans.evaluate(row.get(0), Scans.FULL)).isEqualTo("fails: " + row.get(1));
    }
  }

  @Test
  void theErrorIsAsShown() {
    MatchResult error = all("```text\n(skippr.yml.*\n +(.*)\n +\\^)\n```").get(0);
    assertThatThrownBy(() -> Scans.compile(Scans.COLUMNS, Scans.filter(error.group(2))))
        .hasMessage(error.group(1));
  }

  @Test
  void theTypesAndFunctionsExist() {
    for (List<String> row : table("Column type")) {
      for (String name : row.get(1).split("`, `", -1)) {
        assertThat(TypeNames.parse(name)).hasToString(row.get(0));
      }
    }
    for (List<String> row : table("Kind | Functions")) {
      for (String name : row.get(1).split("`, `", -1)) {
        assertThat(Scans.evaluate(name + "()", Scans.FULL))
            .matches("refused: \\w+ takes .*|.* : \\w+");
      }
    }
  }

  /** The rows of the table whose header starts so, without the backticks at each end of a cell. */
  private List<List<String>> table(String header) {
    return all("\\| " + Pattern.quote(header) + ".*\n.*\n((\\|.*\n)+)")
        .get(0)
        .group(1)
        .lines()
        .map(
            line ->
                Stream.of(line.substring(1).split("\\|", -1))
                    .map(cell -> cell.strip().replaceAll("^`|`$", ""))
                    .toList())
        .toList();
  }

  private List<MatchResult> all(String regex) {
    return Pattern.compile(regex).matcher(manual).results().toList();
  }
}
