package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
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

  @Test
  void declaredTypesReadAlikeFromTheLakeAndTheLog() {
    String row = "{'n':-7,'f':0.1,'t':'10:15:30.123456','b':'AP8=','d':-9.9,'l':['23:59:59.5']}";
    TestPipeline typed =
        new TestPipeline(root, "typed")
            .declare(
                Column.of(1, "n", ColumnType.INT),
                Column.of(2, "f", ColumnType.FLOAT),
                Column.of(3, "t", ColumnType.TIME),
                Column.of(4, "b", ColumnType.BINARY),
                Column.of(5, "d", ColumnType.decimal(2, 1)),
                Column.of(6, "l", ColumnType.ARRAY, Column.of(7, Column.ELEMENT, ColumnType.TIME)))
            .ingest(row)
            .deliver()
            .reclaim()
            .ingest(row);

    assertThat(TestPipeline.lines(TestPipeline.session(typed).execute("SELECT * FROM typed")))
        .hasSize(2)
        .containsOnly("-7|0.1|10:15:30.123|00ff|-9.9|[\"23:59:59.500\"]");
  }

  private static List<String> rows(String sql) {
    return TestPipeline.lines(session.execute(sql));
  }
}
