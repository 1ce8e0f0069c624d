package dev.skipprflink.job.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest {
  private final Random random = new Random(1);
  private final BoundsCollector collector = new BoundsCollector();

  @ParameterizedTest
  @ValueSource(strings = {"boolean", "int", "long", "float", "double", "decimal(38,2)", "string"})
  void theyAreJustThoseOfTheValues(String type) {
    Column column = Column.of(1, "v", ColumnType.parse(type));
    Supplier<Object> any = values(column.kind());
    for (int round = 0; round < 200; round++) {
      List<Object> few = Stream.generate(any).limit(1 + random.nextInt(6)).toList();
      int nulls = random.nextInt(3);
      BoundsCollector slice = new BoundsCollector();
      List<Object> all = new ArrayList<>();
      for (int batch = random.nextInt(3); batch >= 0; batch--) {
        List<Object> rows =
            Stream.generate(
                    () -> random.nextInt(3) < nulls ? null : few.get(random.nextInt(few.size())))
                .limit(1 + random.nextInt(random.nextBoolean() ? 4 : 140))
                .toList();
        add(slice, List.of(column), rows.size(), root -> set(root.getVector(0), rows));
        all.addAll(rows);
      }
      ColumnBounds bounds = slice.bounds().of(column);

      assertThat(bounds.nulls()).isEqualTo(all.removeIf(Objects::isNull));
      assertThat(bounds.values()).isEqualTo(!all.isEmpty());
      assertThat(bounds.mayHoldNaN()).isFalse();
      Stream.concat(few.stream(), Stream.generate(any).limit(4))
          .forEach(value -> check(bounds, all, value));
    }
  }

  @Test
  void aNaNOfEitherSignLeavesTheValuesUnknown() {
    Column column = Column.of(1, "d", ColumnType.DOUBLE);
    for (double nan : new double[] {Double.NaN, Double.longBitsToDouble(-1)}) {
      BoundsCollector slice = new BoundsCollector();
      add(slice, List.of(column), 2, root -> set(root.getVector(0), List.of(1.0, nan)));
      ColumnBounds bounds = slice.bounds().of(column);

      assertThat(bounds.mayHoldNaN()).isTrue();
      assertThat(bounds.mayHoldAbove(2.0, false)).isTrue();
    }
  }

  @Test
  void aColumnMayBeWidenedAddedOrInANullRecord() {
    Column wide = Column.of(1, "n", ColumnType.LONG);
    Column field = Column.of(3, "f", ColumnType.LONG);
    Column late = Column.of(4, "late", ColumnType.LONG);
    Column record = Column.of(2, "r", ColumnType.RECORD, field);
    for (List<Column> columns :
        List.of(List.of(wide.withType(ColumnType.INT), record), List.of(wide, record, late))) {
      add(
          collector,
          columns,
          1,
          root -> {
            set(root.getVector("n"), List.of(columns.size() == 2 ? -1L : 5_000_000_000L));
            set(((StructVector) root.getVector("r")).getChild("f"), List.of(7L));
            if (columns.contains(late)) {
              set(root.getVector("late"), List.of(9L));
            }
          });
    }
    SliceBounds bounds = collector.bounds();

    assertThat(Stream.of(wide, field, late).map(bounds::of).map(BoundsTest::text))
        .containsExactly("-1..5000000000", "7..7 or null", "9..9 or null");
    assertThat(bounds.of(Column.of(5, "later", ColumnType.LONG)).values()).isFalse();
    assertThat(bounds.of(wide.withType(ColumnType.DATE)).mayHoldBelow(-9, false)).isTrue();
  }

  @Test
  void ofAWideTableOnlyTheFirstColumnsAreKnown() {
    List<Column> columns =
        IntStream.rangeClosed(1, 300)
            .mapToObj(id -> Column.of(id, "c" + id, ColumnType.LONG))
            .toList();
    add(
        collector,
        columns,
        1,
        root -> root.getFieldVectors().forEach(each -> set(each, List.of(1L))));
    SliceBounds bounds = collector.bounds();

    assertThat(bounds.columns()).hasSize(100);
    assertThat(bounds.of(columns.get(99)).mayHoldAbove(1, false)).isFalse();
    assertThat(bounds.of(columns.get(100)).mayHoldAbove(1, false)).isTrue();
  }

  @Test
  void storedBoundsAreRead() throws Exception {
    SliceBounds bounds = stored("v1/bounds", new Slice("t", "segments/1-1-bounds.seg", 2, 0));

    assertThat(bounds.complete()).isTrue();
    assertThat(bounds.columns().stream().map(column -> column.kind() + " " + text(column)))
        .containsExactly(
            "LONG -2..7",
            "BOOLEAN true..true or null",
            "DOUBLE -0.0..1.5",
            "DOUBLE null..null",
            "DECIMAL 12345678901234567890.25..12345678901234567890.25 or null",
            "STRING 636166c3a9..70617263656c2d3030303030303030 cut",
            "DATE 22347..22347 or null",
            "TIMESTAMPTZ 1930816800000001..1930816800000001 or null");
  }

  @Test
  void aSegmentFromBeforeBoundsMayHoldAnything() throws Exception {
    Slice slice = new Slice("t", "segments/1-1-f1dde3d8-06a5-4f7c-9f81-1fa4bec9623d.seg", 1, 0);
    ColumnBounds bounds = stored("v2/compressed", slice).of(Column.of(1, "n", ColumnType.LONG));

    assertThat(
            List.of(bounds.nulls(), bounds.mayHoldBelow(0, false), bounds.mayHoldAbove(99, false)))
        .containsOnly(true);
  }

  private SliceBounds stored(String fixture, Slice slice) throws Exception {
    Path folder = Path.of(getClass().getResource("/formats/" + fixture).toURI());
    return SliceReader.bounds(DiskLogLocation.at(folder), slice);
  }

  private static String text(ColumnBounds bounds) {
    return bounds.min()
        + ".."
        + bounds.max()
        + (bounds.cut() ? " cut" : "")
        + (bounds.nulls() ? " or null" : "");
  }

  /** Only a long text may make the answer yes where the values say no. */
  private static void check(ColumnBounds bounds, List<Object> values, Object probe) {
    boolean exact =
        values.stream()
            .noneMatch(value -> value instanceof String text && text.getBytes(UTF_8).length > 15);
    for (boolean orEqual : List.of(false, true)) {
      int equal = orEqual ? 1 : 0;
      boolean below = values.stream().anyMatch(value -> compare(value, probe) < equal);
      boolean above = values.stream().anyMatch(value -> compare(value, probe) > -equal);
      if (below || exact) {
        assertThat(bounds.mayHoldBelow(probe, orEqual))
            .as("%s, %s", bounds, probe)
            .isEqualTo(below);
      }
      if (above || exact) {
        assertThat(bounds.mayHoldAbove(probe, orEqual))
            .as("%s, %s", bounds, probe)
            .isEqualTo(above);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object a, Object b) {
    if (a instanceof Double number) {
      return Double.compare(number + 0.0, (Double) b + 0.0);
    }
    return a instanceof String text
        ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8))
        : ((Comparable<Object>) a).compareTo(b);
  }

  private Supplier<Object> values(ColumnType.Kind kind) {
    List<String> letters = List.of("\0", "a", "a", "a", "a", "é", "😀");
    List<Double> odd = List.of(-0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    return () ->
        switch (kind) {
          case BOOLEAN -> random.nextBoolean();
          case INT -> (Object) (long) random.nextInt();
          case LONG ->
              (Object)
                  List.of(Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(), 0L)
                      .get(random.nextInt(4));
          case FLOAT, DOUBLE ->
              random.nextBoolean()
                  ? odd.get(random.nextInt(4))
                  : Double.valueOf((float) random.nextGaussian());
          case DECIMAL ->
              new BigDecimal(
                  new BigInteger(random.nextInt(120), random)
                      .multiply(BigInteger.valueOf(random.nextInt(3) - 1)),
                  2);
          default ->
              "a".repeat(random.nextInt(3) * 7)
                  + Stream.generate(() -> letters.get(random.nextInt(letters.size())))
                      .limit(random.nextInt(4))
                      .collect(Collectors.joining());
        };
  }

  private static void add(
      BoundsCollector slice, List<Column> columns, int rows, Consumer<VectorSchemaRoot> fill) {
    VectorSchemaRoot root =
        VectorSchemaRoot.create(
            ArrowSchemas.toArrow(new TableSchema(columns, 300)), RowBatch.ALLOCATOR);
    try (RowBatch batch = new RowBatch("t", root)) {
      root.getFieldVectors().forEach(vector -> vector.setInitialCapacity(rows));
      root.allocateNew();
      fill.accept(root);
      root.setRowCount(rows);
      slice.add(batch);
    }
  }

  private static void set(FieldVector vector, List<Object> values) {
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      if (value instanceof Boolean flag) {
        ((BitVector) vector).setSafe(row, flag ? 1 : 0);
      } else if (value instanceof Long number) {
        ((BaseIntVector) vector).setWithPossibleTruncate(row, number);
      } else if (value instanceof Double number) {
        ((FloatingPointVector) vector).setSafeWithPossibleTruncate(row, number);
      } else if (value instanceof BigDecimal number) {
        ((DecimalVector) vector).setSafe(row, number);
      } else if (value instanceof String text) {
        ((VarCharVector) vector).setSafe(row, text.getBytes(UTF_8));
      }
    }
  }
}
