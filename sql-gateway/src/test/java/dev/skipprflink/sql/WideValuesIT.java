package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WideValuesIT {
  private static final int WIDTH = 3_000;

  @TempDir static Path root;
  private static SqlSession session;

  @BeforeAll
  static void load() {
    String fields =
        IntStream.range(0, WIDTH)
            .mapToObj(i -> "'c" + i + "':" + i)
            .collect(Collectors.joining(","));
    String row = "{" + fields + ",'r':{" + fields + "},'l':[{" + fields + "}]}";
    TestPipeline wide = new TestPipeline(root, "wide").ingest(row).deliver().ingest(row);
    TestPipeline numbers =
        new TestPipeline(root, "numbers")
            .ingest("{'big':18446744073709551615,'fine':0.12345678901234567891}")
            .deliver()
            .ingest("{'big':18446744073709551614}");
    session = TestPipeline.session(wide, numbers);
  }

  @Test
  void theNamedColumnsOfAWideTableAreRead() {
    assertThat(
            rows(
                "SELECT C2999, w.r.c7, sum(l[1].c8), count(*) FROM wide w WHERE (c1 * 2 = 2) GROUP BY 1, 2"))
        .containsExactly("2999|7|16|2");
    assertThat(rows("SELECT count(*) FROM wide")).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM wide",
        "SELECT c1, w.* FROM wide w",
        "SELECT r FROM wide",
        "SELECT l[1] FROM wide",
        "SELECT count(*) FROM wide NATURAL JOIN numbers"
      })
  void allOfAWideRowIsRefusedAndNeverCutShort(String sql) {
    assertThatThrownBy(() -> rows(sql))
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("up to 1,000 columns", "skipprd df");
  }

  @Test
  void aLiteralMayBeAsWideAsADecimalColumn() {
    assertThat(
            rows(
                "SELECT big FROM numbers WHERE big=18446744073709551615 AND fine = 0.12345678901234567891"))
        .containsExactly("18446744073709551615");
  }

  private static List<String> rows(String sql) {
    return TestPipeline.lines(session.execute(sql));
  }
}
