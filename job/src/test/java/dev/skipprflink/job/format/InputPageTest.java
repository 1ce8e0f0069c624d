package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the examples of JSON in docs/input.md. */
class InputPageTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^\\| `(.+?)` \\| (?:`(.+)` )?\\| (\\d+) \\| (\\d+) \\|$");

  @Test
  void eachInputGivesItsRowsAndDeadletters() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("project.root"), "docs", "input.md"));
    List<java.util.regex.MatchResult> examples = EXAMPLE.matcher(page).results().toList();

    assertThat(examples).hasSize(6);
    for (var example : examples) {
      ReadOptions options = Reading.options("", "", Objects.toString(example.group(2), ""));
      List<String> read = Reading.texts(example.group(1).getBytes(UTF_8), "", options);

      assertThat(read)
          .as(example.group())
          .filteredOn(text -> text.startsWith("{"))
          .hasSize(Integer.parseInt(example.group(3)));
      assertThat(read)
          .as(example.group())
          .filteredOn(text -> text.startsWith("!"))
          .hasSize(Integer.parseInt(example.group(4)));
    }
  }
}
