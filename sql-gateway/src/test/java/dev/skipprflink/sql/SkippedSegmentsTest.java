package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.Effect;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.Reads;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkippedSegmentsTest {
  private static final List<Column> COLUMNS =
      List.of(Column.of(1, "id", ColumnType.LONG), Column.of(2, "n", ColumnType.LONG));

  /** A scan's filter names a column by its id. */
  private static final String SECOND = "_skippr_column_2";

  @TempDir Path root;
  private TestPipeline pipeline;

  @BeforeEach
  void create() {
    pipeline = new TestPipeline(root, "p");
  }

  @Test
  void onlyThoseThatCanMatchAreRead() {
    pipeline.declare(COLUMNS.toArray(Column[]::new));
    pipeline.ingest("{'id':1}").deliver().ingest("{'id':2,'n':5}").deliver();
    pipeline.ingest("{'id':3,'n':5}").ingest("{'id':4}").ingest("{'id':5,'n':6}", "{'id':6,'n':9}");

    assertThat(read(Expressions.greaterThan(SECOND, 5L)))
        .isEqualTo("[5, 6] from files: 0 read, 2 skipped; segments: 1 read, 2 skipped");
    assertThat(read(Expressions.equal(SECOND, 5L)))
        .isEqualTo("[2, 3] from files: 1 read, 1 skipped; segments: 1 read, 2 skipped");
    assertThat(read(Expressions.isNull(SECOND)))
        .isEqualTo("[1, 4] from files: 1 read, 1 skipped; segments: 1 read, 2 skipped");
    assertThat(read(Expressions.alwaysTrue()))
        .isEqualTo("[1, 2, 3, 4, 5, 6] from files: 2 read, 0 skipped; segments: 3 read, 0 skipped");
  }

  @Test
  void aSkippedChangeStillHidesTheOlderRow() {
    change("ii", "{'id':1,'n':1}", "{'id':2,'n':1}").deliver();
    change("iii", "{'id':3,'n':1}", "{'id':4,'n':1}", "{'id':5,'n':1}");
    change("uu", "{'id':1,'n':2}", "{'id':3,'n':2}");
    change("d", "{'id':4}");

    assertThat(read(Expressions.equal(SECOND, 1L)))
        .isEqualTo(
            "[2, 5] from files: 1 read, 0 skipped; segments: 1 read, 2 skipped; segments searched for changed keys: 3");
  }

  private TestPipeline change(String kinds, String... records) {
    return pipeline.send(COLUMNS, List.of("id"), Effect.Kind.CHANGE, kinds, records);
  }

  private String read(Expression filter) {
    try (PinnedTable table =
        PinnedTable.open(pipeline.pipeline(), Log.open(pipeline.location()), "p")) {
      List<Split> splits =
          new Scan(FieldPath.all(table.schema()), filter, Long.MAX_VALUE)
              .plan(table, table.schema());
      List<Long> ids = new ArrayList<>();
      try (Split.Cursor rows = new SplitsCursor(splits)) {
        for (RowData row = rows.next(); row != null; row = rows.next()) {
          ids.add(row.getLong(0));
        }
      }
      return ids + " from " + Reads.describe(table, splits);
    }
  }
}
