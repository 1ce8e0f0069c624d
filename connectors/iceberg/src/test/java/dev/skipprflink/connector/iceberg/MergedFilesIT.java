package dev.skipprflink.connector.iceberg;

import static dev.skipprflink.connector.iceberg.KeptTable.BY_CITY;
import static dev.skipprflink.connector.iceberg.KeptTable.EAGER;
import static dev.skipprflink.connector.iceberg.KeptTable.MERGING;
import static dev.skipprflink.connector.iceberg.OtherEngine.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.connector.iceberg.parquet.Batches;
import dev.skipprflink.connector.iceberg.parquet.ParquetBatchWriter;
import dev.skipprflink.connector.iceberg.parquet.RandomRows;
import dev.skipprflink.job.batch.RowBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageTypeParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the files that compaction writes hold. */
class MergedFilesIT {
  @TempDir Path dir;
  private KeptTable kept;

  @BeforeEach
  void open() {
    kept = new KeptTable(dir);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("compaction.seeds", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aMergedFileHasTheValuesAndStatisticsOfOneWrittenAtOnce(int seed) {
    RandomRows random = new RandomRows(seed * 7919L);
    Table table = create(random.schema());
    table
        .updateProperties()
        .set("write.metadata.metrics.column." + table.schema().columns().get(0).name(), "none")
        .commit();
    Schema schema = table.schema();
    List<Record> rows = new ArrayList<>();
    for (Schema version : List.of(random.older(schema), schema, random.older(schema))) {
      List<Record> some = random.rows(version, 40, 30);
      table.newAppend().appendFile(write(table, version, some)).commit();
      some.forEach(row -> rows.add((Record) Batches.widen(row, schema.asStruct())));
    }

    kept.keepUp(MERGING);

    assertThat(kept.rows()).isEqualTo(rows);
    assertThat(kept.files())
        .singleElement()
        .extracting(MergedFilesIT::statistics)
        .isEqualTo(statistics(write(table, schema, rows)));
  }

  @Test
  void filesOfOtherEnginesAndEarlierSchemasKeepTheirValues() {
    Table table =
        create(
            new Schema(
                required(1, "n", Types.IntegerType.get()),
                optional(2, "gone", Types.StringType.get()),
                optional(
                    3,
                    "tags",
                    Types.MapType.ofOptional(6, 7, Types.StringType.get(), Types.DoubleType.get())),
                optional(4, "key", Types.UUIDType.get()),
                optional(5, "hash", Types.FixedType.ofLength(2))));
    UUID key = UUID.randomUUID();
    List<FileFormat> formats = List.of(FileFormat.PARQUET, FileFormat.AVRO, FileFormat.ORC);
    for (int n = 0; n < formats.size(); n++) {
      OtherEngine.append(
          table,
          formats.get(n),
          row(table.schema(), n, "old", Map.of("a", 0.5), key, new byte[] {1, 2}));
    }
    table
        .updateSchema()
        .updateColumn("n", Types.LongType.get())
        .deleteColumn("gone")
        .renameColumn("tags", "labels")
        .commit();
    table.updateSchema().addColumn("gone", Types.StringType.get()).commit();

    kept.keepUp(MERGING);

    assertThat(kept.files()).hasSize(1);
    assertThat(kept.rows())
        .extracting("values")
        .containsExactly(
            LongStream.range(0, 3)
                .mapToObj(n -> new Object[] {n, Map.of("a", 0.5), key, new byte[] {1, 2}, null})
                .toArray());
  }

  @Test
  void importedFilesAreReadByNameAndNeverDeleted() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "city", Types.StringType.get()), optional(2, "n", Types.LongType.get()));
    Table table =
        kept.lake
            .catalog()
            .createTable(
                KeptTable.ID, schema, PartitionSpec.builderFor(schema).identity("city").build());
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(schema)))
        .commit();
    MessageType noIds = MessageTypeParser.parseMessageType("message m { optional int64 n; }");
    List<Path> imported = List.of(dir.resolve("0.parquet"), dir.resolve("1.parquet"));
    for (Path file : imported) {
      try (var writer =
          ExampleParquetWriter.builder(
                  new org.apache.iceberg.shaded.org.apache.parquet.io.LocalOutputFile(file))
              .withType(noIds)
              .build()) {
        writer.write(new SimpleGroup(noIds).append("n", (long) imported.indexOf(file)));
      }
      table
          .newAppend()
          .appendFile(
              DataFiles.builder(table.spec())
                  .withPath(file.toString())
                  .withPartitionPath("city=York")
                  .withRecordCount(1)
                  .withFileSizeInBytes(Files.size(file))
                  .build())
          .commit();
    }
    UpkeepSettings settings =
        KeptTable.with(EAGER.compaction(), new UpkeepSettings.Snapshots(true, 0, 1, true));

    kept.keepUp(settings);
    kept.keepUp(settings);

    assertThat(kept.snapshots()).hasSize(1);
    assertThat(kept.rows())
        .map(Object::toString)
        .containsExactly("Record(York, 0)", "Record(York, 1)");
    assertThat(kept.stored("data")).hasSize(1);
    assertThat(imported).allMatch(Files::exists);
  }

  @Test
  void partitionsStayApartAndSortedFilesStaySorted() {
    kept = new KeptTable(dir, kept.lake, BY_CITY);
    for (int i = 0; i < 3; i++) {
      kept.commit(
          kept.part(
              """
              {"n":1#,"to":{"city":"a/b c"}}
              {"n":#,"to":{"city":"a/b c"}}
              {"n":null,"to":{"city":"a/b c"}}
              {"n":2#,"to":null}
              {"n":3#,"to":{"city":null}}
              """
                  .replace("#", Integer.toString(2 - i))));
    }
    List<Record> before = kept.rows();
    Set<Path> folders =
        kept.files().stream()
            .map(file -> Path.of(file.location()).getParent())
            .collect(Collectors.toSet());

    kept.keepUp(MERGING);

    assertThat(kept.rows()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(kept.files())
        .map(file -> Path.of(file.location()).getParent())
        .containsExactlyInAnyOrderElementsOf(folders)
        .hasSize(2);
    assertThat(kept.files()).map(DataFile::sortOrderId).containsOnly(1);
    assertThat(
            KeptTable.all(
                IcebergGenerics.read(kept.table())
                    .where(Expressions.equal("to.city", "a/b c"))
                    .build()))
        .map(row -> row.getField("n"))
        .containsExactly(null, null, null, 0L, 1L, 2L, 10L, 11L, 12L);
  }

  @Test
  void rowsThatWereNotSortedAreNotSaidToBe() {
    kept.commit(kept.part("{\"n\":2}\n{\"n\":1}"));
    kept.deliver(3);
    kept.table().replaceSortOrder().asc("n").commit();

    kept.keepUp(MERGING);

    assertThat(kept.files()).map(DataFile::sortOrderId).containsExactly(0);
    assertThat(kept.numbers()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void deletedRowsStayGoneAndTakeTheirDeleteFilesWithThem() {
    kept.commit(kept.part("{\"n\":1}\n{\"n\":2}"));
    OtherEngine.deletePosition(kept.table(), kept.files().get(0), 0);
    kept.deliver(3, 4);
    OtherEngine.deleteEqual(kept.table(), 3);

    kept.keepUp(MERGING);

    assertThat(kept.numbers()).containsExactly(2L, 4L);
    assertThat(kept.files()).map(DataFile::recordCount).containsExactly(2L);
    assertThat(kept.table().currentSnapshot().summary())
        .containsEntry("total-position-deletes", "0");
  }

  @Test
  void aGroupWithNoRowLeftMakesNoFile() {
    kept.deliver(1, 1);
    OtherEngine.deleteEqual(kept.table(), 1);

    kept.keepUp(MERGING);

    assertThat(kept.files()).isEmpty();
    assertThat(kept.stored("data")).hasSize(3);
  }

  private Table create(Schema schema) {
    return kept.lake.catalog().createTable(KeptTable.ID, schema);
  }

  /** With the writer of delivery. */
  private static DataFile write(Table table, Schema version, List<Record> rows) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try (VectorSchemaRoot batch = Batches.of(version, rows, RowBatch.ALLOCATOR);
        ParquetBatchWriter writer =
            new ParquetBatchWriter(
                table.io().newOutputFile(location),
                version,
                Batches.columnIds(version),
                MetricsConfig.forTable(table))) {
      writer.write(batch);
      return writer.finish(DataFiles.builder(table.spec()));
    }
  }

  private static List<Map<Integer, ?>> statistics(DataFile file) {
    return Stream.<Map<Integer, ?>>of(
            file.valueCounts(),
            file.nullValueCounts(),
            file.nanValueCounts(),
            file.lowerBounds(),
            file.upperBounds())
        .<Map<Integer, ?>>map(map -> map == null ? Map.of() : new TreeMap<>(map))
        .toList();
  }
}
