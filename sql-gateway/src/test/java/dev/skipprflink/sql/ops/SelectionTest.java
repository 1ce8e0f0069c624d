package dev.skipprflink.sql.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;

class SelectionTest {
  @Test
  void copiesWhatARowByRowCopyWould() {
    long allocated = RowBatch.ALLOCATOR.getAllocatedMemory();
    List<Column> columns = new ArrayList<>(Scans.COLUMNS);
    columns.add(
        Column.of(
            30,
            "grid",
            ColumnType.ARRAY,
            Column.of(
                31, "element", ColumnType.ARRAY, Column.of(32, "element", ColumnType.BOOLEAN))));
    Random random = new Random(3);
    for (int round = 0; round < 60; round++) {
      double nulls = round % 3 * 0.45;
      double keep = round % 5 / 4.0;
      List<List<Object>> rows =
          Stream.generate(() -> values(columns, random, nulls)).limit(random.nextInt(70)).toList();
      int[] kept =
          IntStream.range(0, rows.size()).filter(row -> random.nextDouble() < keep).toArray();
      Selection selection =
          keep == 1 && round % 2 == 0 ? Selection.all(kept.length) : Selection.of(kept);
      try (RowBatch batch = Rows.batch(columns, rows);
          RowBatch naive = Rows.batch(columns, IntStream.of(kept).mapToObj(rows::get).toList())) {
        for (int i = 0; i < columns.size(); i++) {
          FieldVector source = batch.vectors().getVector(i);
          try (FieldVector target = source.getField().createVector(RowBatch.ALLOCATOR)) {
            selection.copy(source, target);
            target.validateFull();
            assertThat(texts(target))
                .as("round %d, %s", round, source.getName())
                .isEqualTo(texts(naive.vectors().getVector(i)));
          }
        }
      }
    }
    assertThat(RowBatch.ALLOCATOR.getAllocatedMemory()).isEqualTo(allocated);
  }

  private static List<String> texts(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount())
        .mapToObj(row -> Rows.text(vector, row))
        .toList();
  }

  private static List<Object> values(List<Column> columns, Random random, double nulls) {
    return columns.stream()
        .map(column -> random.nextDouble() < nulls ? null : value(column, random, nulls))
        .toList();
  }

  private static Object value(Column column, Random random, double nulls) {
    return switch (column.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case INT, FLOAT -> random.nextInt();
      case LONG, DOUBLE -> random.nextLong();
      case DECIMAL -> BigDecimal.valueOf(random.nextInt(-99_999, 99_999), 2);
      case STRING, BINARY -> ("é" + random.nextInt(99)).repeat(random.nextInt(4));
      case DATE -> LocalDate.ofEpochDay(random.nextInt(30_000));
      case TIME -> LocalTime.ofSecondOfDay(random.nextInt(86_400));
      case TIMESTAMP, TIMESTAMPTZ -> Instant.ofEpochSecond(random.nextInt());
      case RECORD -> values(column.children(), random, nulls);
      case ARRAY -> values(Collections.nCopies(random.nextInt(4), column.element()), random, nulls);
    };
  }
}
