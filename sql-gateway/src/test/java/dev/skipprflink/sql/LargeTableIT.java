package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.batch.RowBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is large enough for three subtasks. */
class LargeTableIT {
  private static final int PARTS = 6;
  private static final int ROWS = 360_000;

  @TempDir static Path root;
  private static TestPipeline pipeline;

  @BeforeAll
  static void load() {
    pipeline = new TestPipeline(root, "p");
    for (int part = 0; part < PARTS; part++) {
      StringBuilder lines = new StringBuilder();
      for (int n = part; n < ROWS; n += PARTS) {
        lines.append("{\"n\":").append(n).append(",\"r\":{\"l\":[\"v").append(n).append("\"]}}\n");
      }
      pipeline.ingestText(lines.toString());
      if (part < PARTS / 2) {
        pipeline.deliver().reclaim();
      }
    }
  }

  @Test
  void sortedRowsComeInOrderEachOnce() {
    long expected = ROWS;
    try (QueryResult result =
        TestPipeline.session(pipeline).execute("SELECT n + 1, r FROM p ORDER BY n DESC")) {
      for (Iterator<List<Object>> rows = result.rows(); rows.hasNext(); expected--) {
        assertThat(rows.next())
            .isEqualTo(List.of(expected, Map.of("l", List.of("v" + (expected - 1)))));
      }
    }
    assertThat(expected).isZero();
  }

  @Test
  void joinsAndGroupsAcrossSubtasks() {
    String sql =
        "SELECT a.n % 2, count(DISTINCT b.r.l[1]) FROM p a JOIN p b ON a.n = b.n + 1 GROUP BY 1 ORDER BY 1";
    assertThat(TestPipeline.lines(TestPipeline.session(pipeline).execute(sql)))
        .containsExactly("0|179999", "1|180000");
  }

  @Test
  void partsAreReadSideBySideUntilTheResultIsClosed() throws IOException {
    long arrowBytes = RowBatch.ALLOCATOR.getAllocatedMemory();
    try (QueryResult result = TestPipeline.session(pipeline).execute("SELECT * FROM p")) {
      // One subtask alone would never go back to an earlier part.
      long part = 0;
      for (long previous = 0; part >= previous; part = (Long) result.rows().next().get(0) % PARTS) {
        previous = part;
      }
      assertThat(pipeline.temp()).isNotEmptyDirectory();
    }
    assertThat(RowBatch.ALLOCATOR.getAllocatedMemory()).isEqualTo(arrowBytes);
    assertThat(pipeline.temp()).isEmptyDirectory();
    assertThat(pipeline.logFiles("pins")).isEmpty();
  }
}
