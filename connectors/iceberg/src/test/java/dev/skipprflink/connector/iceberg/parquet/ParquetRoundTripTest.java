package dev.skipprflink.connector.iceberg.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.connector.iceberg.local.LocalFileIO;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random nested batches, held against Iceberg's own reader and writer. */
class ParquetRoundTripTest {
  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("parquet.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsBackWithTheLibrarysMetrics(int seed) throws IOException {
    RandomRows random = new RandomRows(seed * 7919L);
    Schema schema = random.schema();
    String mode =
        random.pick(List.of("truncate(16)", "truncate(16)", "truncate(2)", "counts", "none"));
    MetricsConfig config =
        MetricsConfig.from(Map.of("write.metadata.metrics.default", mode), schema, null);
    List<Record> rows = new ArrayList<>();
    DataFile file = write(random, schema, config, rows);

    assertThat(LibraryFiles.read(file, schema, Expressions.alwaysTrue())).isEqualTo(rows);
    assertThat(file.recordCount()).isEqualTo(rows.size());
    assertThat(file.fileSizeInBytes()).isEqualTo(Files.size(Path.of(file.location())));
    assertMetrics(file, schema, rows, config);
    for (Types.NestedField column : schema.columns()) {
      if (column.type().isPrimitiveType()) {
        assertFilterKeeps(random.pick(rows), column, file, schema);
      }
    }
  }

  private DataFile write(
      RandomRows random, Schema schema, MetricsConfig config, List<Record> written) {
    OutputFile file = new LocalFileIO().newOutputFile(directory + "/data.parquet");
    long rowGroupBytes = random.pick(List.of(1L, 400_000L, 32_000_000L));
    try (BufferAllocator allocator = new RootAllocator(256 << 20);
        ParquetBatchWriter writer =
            new ParquetBatchWriter(
                file, schema, Batches.columnIds(schema), config, rowGroupBytes)) {
      int variety = random.pick(List.of(1, 5, 300));
      for (int batches = random.pick(List.of(1, 4, 9)); batches > 0; batches--) {
        Schema version = random.pick(List.of(schema, schema, random.older(schema)));
        int count = random.pick(List.of(1, 2, 8, 63, 64, 65, 700, 700, 4500));
        List<Record> rows =
            random.rows(version, count, random.pick(List.of(variety, variety, 1_000_000)));
        try (VectorSchemaRoot batch = Batches.of(version, rows, allocator)) {
          writer.write(batch);
        }
        rows.forEach(row -> written.add((Record) Batches.widen(row, schema.asStruct())));
      }
      return writer.finish(DataFiles.builder(PartitionSpec.unpartitioned()));
    }
  }

  private static void assertMetrics(
      DataFile file, Schema schema, List<Record> rows, MetricsConfig config) throws IOException {
    Metrics expected = LibraryFiles.metrics(withPlainNames(schema), rows, config);
    assertThat(file.columnSizes().keySet()).isEqualTo(expected.columnSizes().keySet());
    assertThat(file.nanValueCounts()).isEqualTo(expected.nanValueCounts());
    assertThat(file.lowerBounds()).isEqualTo(expected.lowerBounds());
    assertThat(file.upperBounds()).isEqualTo(expected.upperBounds());
    assertThat(file.valueCounts().keySet()).isEqualTo(expected.valueCounts().keySet());
    expected
        .valueCounts()
        .forEach(
            (id, counted) -> {
              // For a double, the library overlooks the rows in which the record around it is null.
              long overlooked =
                  expected.nanValueCounts().containsKey(id) ? rows.size() - counted : 0;
              assertThat(file.valueCounts()).containsEntry(id, counted + overlooked);
              assertThat(file.nullValueCounts())
                  .containsEntry(id, expected.nullValueCounts().get(id) + overlooked);
            });
  }

  /** The row group that holds a row is not ruled out by its statistics or its dictionary. */
  private static void assertFilterKeeps(
      Record row, Types.NestedField column, DataFile file, Schema schema) throws IOException {
    Accessor<StructLike> accessor = schema.accessorForField(column.fieldId());
    Object value = accessor.get(new InternalRecordWrapper(schema.asStruct()).wrap(row));
    Expression filter;
    if (value == null) {
      filter = Expressions.isNull(column.name());
    } else if (value.equals(Double.NaN) || value.equals(Float.NaN)) {
      filter = Expressions.isNaN(column.name());
    } else {
      filter = Expressions.equal(column.name(), value);
    }
    List<Record> kept = LibraryFiles.read(file, new Schema(column), filter);
    assertThat(
            kept.stream()
                .map(record -> record.get(0))
                .anyMatch(found -> Objects.equals(found, row.getField(column.name()))))
        .as("%s", filter)
        .isTrue();
  }

  /** The library's writer fails on names that it escapes alike. */
  static Schema withPlainNames(Schema schema) {
    return new Schema(withPlainNames(schema.asStruct()).asStructType().fields());
  }

  private static Type withPlainNames(Type type) {
    if (type instanceof Types.ListType list) {
      return Types.ListType.ofOptional(list.elementId(), withPlainNames(list.elementType()));
    } else if (type instanceof Types.StructType struct) {
      return Types.StructType.of(
          struct.fields().stream()
              .map(
                  field ->
                      Types.NestedField.optional(
                          field.fieldId(), "f" + field.fieldId(), withPlainNames(field.type())))
              .toList());
    }
    return type;
  }
}
