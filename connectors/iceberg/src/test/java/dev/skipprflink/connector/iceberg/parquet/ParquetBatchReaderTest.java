package dev.skipprflink.connector.iceberg.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.connector.iceberg.local.LocalFileIO;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Column;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads what Iceberg's writer wrote, in random schemas and layouts. */
class ParquetBatchReaderTest {
  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("parquet.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesTheRowsThatWereWrittenLessTheSkipped(int seed) throws IOException {
    RandomRows random = new RandomRows(seed * 7919L);
    Schema schema = withoutTimesOfDay(ParquetRoundTripTest.withPlainNames(random.schema()));
    Schema stored = random.pick(List.of(schema, random.older(schema)));
    List<Record> rows =
        random.rows(
            stored,
            random.pick(List.of(1, 9, 700, 2500)),
            random.pick(List.of(1, 5, 300, 1_000_000)));
    DataFile file =
        write(
            stored,
            rows,
            WriterVersion.PARQUET_1_0,
            Map.of(
                "write.parquet.compression-codec",
                    random.pick(List.of("zstd", "gzip", "uncompressed")),
                "write.parquet.page-row-limit", random.pick(List.of("7", "100", "20000")),
                "write.parquet.dict-size-bytes", random.pick(List.of("200", "2000000")),
                "write.parquet.row-group-size-bytes", random.pick(List.of("20000", "30000000"))));
    BitSet skipped = new BitSet();
    int share = random.pick(List.of(0, 1, 9));
    Random dice = new Random(seed);
    IntStream.range(0, rows.size()).filter(row -> dice.nextInt(10) < share).forEach(skipped::set);

    List<Record> kept =
        IntStream.range(0, rows.size())
            .filter(row -> !skipped.get(row))
            .mapToObj(row -> (Record) Batches.widen(rows.get(row), schema.asStruct()))
            .toList();

    assertThat(read(file, schema, skipped)).contains(spelt(schema, kept));
  }

  @Test
  void requiredFieldsAndPagesOfTheSecondVersionAreReadToo() throws IOException {
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "flag", Types.BooleanType.get()),
            Types.NestedField.optional(
                2, "tags", Types.ListType.ofRequired(3, Types.StringType.get())));
    List<Record> rows =
        IntStream.range(0, 150_000)
            .mapToObj(
                n -> {
                  Record row = GenericRecord.create(schema);
                  row.set(0, n % 3 == 0);
                  row.set(1, n % 5 == 4 ? null : Collections.nCopies(n % 5, "t" + n % 7));
                  return row;
                })
            .toList();

    DataFile file = write(schema, rows, WriterVersion.PARQUET_2_0, Map.of());

    assertThat(read(file, schema, new BitSet())).contains(spelt(schema, rows));
  }

  @Test
  void aFileThatNeedsAConversionOrAnotherEncodingIsLeftAlone() throws IOException {
    Schema narrow = new Schema(Types.NestedField.optional(1, "n", Types.IntegerType.get()));
    Schema wide = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));
    List<Record> rows =
        IntStream.range(0, 500).mapToObj(n -> GenericRecord.create(narrow).copy("n", n)).toList();
    DataFile plain = write(narrow, rows, WriterVersion.PARQUET_1_0, Map.of());
    DataFile deltas = write(narrow, rows, WriterVersion.PARQUET_2_0, Map.of());

    assertThat(read(plain, narrow, new BitSet())).isPresent();
    assertThat(read(plain, wide, new BitSet())).isEmpty();
    assertThat(read(deltas, narrow, new BitSet())).isEmpty();
  }

  private DataFile write(
      Schema schema, List<Record> rows, WriterVersion version, Map<String, String> layout)
      throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(new LocalFileIO().newOutputFile(directory + "/" + version))
            .schema(schema)
            .withSpec(PartitionSpec.unpartitioned())
            .setAll(layout)
            .set("write.parquet.page-version", version == WriterVersion.PARQUET_1_0 ? "v1" : "v2")
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }

  /** Row group by row group. Nothing, if the reader declines. */
  private static Optional<List<Object>> read(DataFile file, Schema schema, BitSet skipped)
      throws IOException {
    FileScanTask whole =
        new BaseFileScanTask(
            file,
            null,
            SchemaParser.toJson(schema),
            PartitionSpecParser.toJson(PartitionSpec.unpartitioned()),
            ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
    List<WantedColumn> columns = wanted(Batches.columns(schema.columns()), schema.columns());
    List<Object> rows = new ArrayList<>();
    for (FileScanTask part : whole.split(1)) {
      try (ParquetBatchReader reader =
              new ParquetBatchReader(new LocalFileIO(), part, columns, skipped);
          VectorSchemaRoot vectors = Batches.of(schema, List.of(), RowBatch.ALLOCATOR)) {
        if (!reader.canRead()) {
          return Optional.empty();
        }
        for (ArrowRecordBatch next = reader.next(); next != null; next = reader.next()) {
          try (ArrowRecordBatch batch = next) {
            new VectorLoader(vectors).load(batch);
          }
          rows.addAll(spelt(vectors));
        }
      }
    }
    return Optional.of(rows);
  }

  private static List<WantedColumn> wanted(List<Column> columns, List<Types.NestedField> fields) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                new WantedColumn(
                    columns.get(i),
                    fields.get(i).fieldId(),
                    fields.get(i).type().isPrimitiveType()
                        ? List.of()
                        : wanted(
                            columns.get(i).children(),
                            fields.get(i).type().asNestedType().fields())))
        .toList();
  }

  private static Schema withoutTimesOfDay(Schema schema) {
    return new Schema(
        Stream.concat(
                Stream.of(Types.NestedField.optional(9999, "always", Types.LongType.get())),
                schema.columns().stream()
                    .filter(
                        field ->
                            TypeUtil.find(
                                    new Schema(field), type -> type.typeId() == Type.TypeID.TIME)
                                == null))
            .toList());
  }

  private static List<Object> spelt(Schema schema, List<Record> rows) {
    try (VectorSchemaRoot vectors = Batches.of(schema, rows, RowBatch.ALLOCATOR)) {
      return spelt(vectors);
    }
  }

  private static List<Object> spelt(VectorSchemaRoot vectors) {
    return IntStream.range(0, vectors.getRowCount())
        .mapToObj(
            row ->
                comparable(
                    vectors.getFieldVectors().stream()
                        .map(vector -> vector.getObject(row))
                        .toList()))
        .toList();
  }

  private static Object comparable(Object value) {
    if (value instanceof Map<?, ?> fields) {
      return List.of(List.copyOf(fields.keySet()), comparable(new ArrayList<>(fields.values())));
    } else if (value instanceof List<?> items) {
      return items.stream().map(ParquetBatchReaderTest::comparable).toList();
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
