package dev.skipprflink.job.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the examples of cells in docs/input.md. */
class CsvPageTest {
  private static final Pattern CODE = Pattern.compile("`([^`]*)`");

  @Test
  void cellsLandAsShown() throws IOException {
    List<String> examples =
        Files.readAllLines(Path.of(System.getProperty("project.root"), "docs", "input.md")).stream()
            .dropWhile(line -> !line.startsWith("| Cells of a column |"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .toList();

    assertThat(examples).isNotEmpty().allSatisfy(CsvPageTest::check);
  }

  private static void check(String example) {
    String[] parts = example.split("\\|", -1);
    String delimiter = code(parts[2]).get(0).replace("tab", "\t");
    String text =
        code(parts[1]).stream()
            .map(cell -> "x" + delimiter + "`" + cell + "`\n")
            .collect(Collectors.joining("", "k" + delimiter + "v\n", ""));
    String[] keys =
        code(parts[3]).stream()
            .flatMap(key -> Stream.of(key.replaceAll("[\\[\\]\"]", "").split(": ", 2)))
            .toArray(String[]::new);

    CsvFile file = CsvFile.read(text, keys);

    assertThat(file.schema()).as(example).isEqualTo("k:string, v:" + parts[4].strip());
    assertThat(file.column("v")).as(example).map(String::valueOf).isEqualTo(code(parts[5]));
  }

  private static List<String> code(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }
}
