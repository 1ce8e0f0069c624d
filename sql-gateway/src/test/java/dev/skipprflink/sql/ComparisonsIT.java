package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One case of each kind that Flink's own planner gets wrong, or never finishes. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ComparisonsIT {
  private static SqlSession session;

  @BeforeAll
  static void fill(@TempDir Path root) {
    TestPipeline pipeline =
        new TestPipeline(root, "p")
            .declare(
                Column.of(1, "id", ColumnType.LONG),
                Column.of(2, "n", ColumnType.INT),
                Column.of(3, "d", ColumnType.DOUBLE),
                Column.of(4, "f", ColumnType.FLOAT),
                Column.of(5, "w", ColumnType.decimal(38, 2)),
                Column.of(6, "b", ColumnType.BINARY),
                Column.of(7, "z", ColumnType.TIMESTAMPTZ),
                Column.of(8, "s", ColumnType.STRING))
            .ingest(
                "{'id':1,'n':1,'d':'NaN','f':'Infinity','w':1.25,'b':'AA==','z':'2031-03-09T00:00:00Z'}",
                "{'id':2,'n':2,'d':-0.0,'f':0.1,'b':'/w=='}")
            .deliver()
            .ingest(
                "{'id':3,'d':1e300,'f':'Infinity','s':'～'}",
                "{'id':4,'d':0.0,'s':'ab'}",
                "{'id':5,'d':-1.5,'s':'ab '}");
    session = TestPipeline.session(pipeline).warm();
  }

  @AfterAll
  static void stop() {
    session.close();
  }

  @Test
  void aConditionFindsItsRows() {
    Map<String, String> found =
        Map.ofEntries(
            Map.entry("d = 0.0", "2 4"),
            Map.entry("d > 1e0", "1 3"),
            Map.entry("f = d OR f = 1e300 OR id = 5", "5"),
            Map.entry("n IN (1.5, 4294967297, 2)", "2"),
            Map.entry("w NOT IN (1.251, 3, 4) AND w < 1.254", "1"),
            Map.entry("n = n", "1 2"),
            Map.entry("s IN ('ab ', 'abc')", "5"),
            Map.entry("s NOT IN ('ab ', 'x', 'abcd')", "3 4"),
            Map.entry("s BETWEEN 'ab ' AND 'ac '", "5"),
            Map.entry("b IN (x'00', x'01', x'ff')", "1 2"),
            Map.entry("z = '2031-03-09' AND z < DATE '2031-03-10'", "1"),
            Map.entry("(id >= 2 AND n = 2) OR (z IS NULL AND w <= 1)", "2"),
            Map.entry("s = '～' AND s < '😀' AND lower(s) < '😀'", "3"),
            Map.entry("d IN (SELECT -d FROM p WHERE id IN (1, 4))", "1 2 4"));
    List<String> conditions = List.copyOf(found.keySet());
    List<String> rows =
        rows(
            conditions.stream()
                .map(each -> "SELECT " + conditions.indexOf(each) + ", id FROM p WHERE " + each)
                .collect(Collectors.joining(" UNION ALL ")));

    found.forEach(
        (condition, ids) ->
            assertThat(rows)
                .as(condition)
                .filteredOn(row -> row.startsWith(conditions.indexOf(condition) + "|"))
                .map(row -> row.substring(row.indexOf('|') + 1))
                .containsExactlyInAnyOrder(ids.split(" ")));
  }

  @Test
  void doublesHaveOneOrderInGroupsSortsWindowsAndSets() {
    assertThat(
            rows(
                "SELECT d, count(*), max(d), count(DISTINCT d), max(CAST(id AS STRING)) FROM p GROUP BY d ORDER BY d DESC"))
        .containsExactly(
            "NaN|1|NaN|1|1", "1.0E300|1|1.0E300|1|3", "0.0|2|0.0|1|4", "-1.5|1|-1.5|1|5");
    assertThat(
            rows(
                "SELECT rank() OVER (ORDER BY d), min(d) OVER (), count(*) OVER (PARTITION BY d) FROM p ORDER BY id"))
        .containsExactly("5|-1.5|1", "2|-1.5|2", "4|-1.5|1", "2|-1.5|2", "1|-1.5|1");
    assertThat(rows("SELECT d FROM p WHERE id = 2 UNION SELECT d FROM p WHERE id = 4"))
        .containsExactly("0.0");
  }

  @Test
  void explainCountsWhatEachScanReadsAndSkips() {
    assertThat(rows("EXPLAIN SELECT id FROM p WHERE z = TIMESTAMP '2031-03-09 00:00:00'"))
        .endsWith("== Reads ==", "p.p: files: 1 read, 0 skipped; segments: 0 read, 1 skipped");
    assertThat(rows("EXPLAIN SELECT x.d, y.n FROM p x JOIN p y ON x.id = y.id WHERE x.id > 3"))
        .filteredOn("p.p: files: 0 read, 1 skipped; segments: 1 read, 0 skipped"::equals)
        .hasSize(2);
  }

  @Test
  void aCountOfRowsNeverWrapsRound() {
    for (String clause :
        List.of(
            "LIMIT 4294967297",
            "LIMIT 2 OFFSET 4294967296",
            "LIMIT 2147483647 OFFSET 1",
            "OFFSET 1 ROWS FETCH FIRST 2147483647 ROWS ONLY",
            "LIMIT 1.5")) {
      assertThatThrownBy(() -> rows("SELECT id FROM p ORDER BY id " + clause))
          .hasMessageContaining("add up to at most 2147483647");
    }
    assertThatThrownBy(() -> rows("SELECT id FROM p ORDER BY id OFFSET 3"))
        .hasMessageStartingWith("An OFFSET needs a LIMIT");
    assertThat(rows("SELECT id FROM p ORDER BY id LIMIT 1000000 OFFSET 3"))
        .containsExactly("4", "5");
  }

  private static List<String> rows(String sql) {
    return TestPipeline.lines(session.execute(sql));
  }
}
