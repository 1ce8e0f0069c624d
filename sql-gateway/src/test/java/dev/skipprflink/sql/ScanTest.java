package dev.skipprflink.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.FieldPath;
import dev.skipprflink.sql.scan.Filters;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a scan reads, with no Flink filter after it. */
class ScanTest {
  @TempDir Path root;
  private TestPipeline pipeline;

  @BeforeEach
  void create() {
    pipeline = new TestPipeline(root, "p");
  }

  @Test
  void olderFilesAndBatchesLackTheNewerFields() {
    pipeline.ingest("{'r':{'a':1},'l':[{'x':1},null]}", "{'r':null,'l':[]}").deliver();
    pipeline.ingest("{'r':{'a':2}}").ingest("{'r':{'b':{'c':'new'}},'l':[{'y':[true]}],'top':0.5}");
    List<String> expected =
        List.of(
            "{\"a\":1,\"b\":null}|[{\"x\":1,\"y\":null},null]|null",
            "null|[]|null",
            "{\"a\":2,\"b\":null}|null|null",
            "{\"a\":null,\"b\":{\"c\":\"new\"}}|[{\"x\":null,\"y\":[true]}]|0.5");
    assertThat(pipeline.rows()).isEqualTo(expected);
    assertThat(pipeline.deliver().reclaim().rows()).isEqualTo(expected);
  }

  @Test
  void everyTypeReadsTheSameFromLogAndLake() {
    pipeline.ingest(
        "{'b':false,'n':-9223372036854775808,'w':12345678901234567890123,'d':-0.0,'s':'é😀',"
            + "'day':'1969-12-31','t':'1969-12-31T23:59:59.999999','z':'2031-03-09T10:00:00.000001+02:00'}");
    String expected =
        "false|-9223372036854775808|12345678901234567890123|-0.0|é😀|1969-12-31|1969-12-31T23:59:59.999999|2031-03-09T08:00:00.000001Z";
    assertThat(pipeline.rows()).containsExactly(expected);
    assertThat(pipeline.deliver().reclaim().rows()).containsExactly(expected);
  }

  @Test
  void deletedRowsAreLeftOut() throws IOException {
    Table table = table(pipeline.ingest("{'n':0,'r':{'a':[1]}}", "{'n':1}", "{'n':2}").deliver());
    PositionDeleteWriter<Record> deletes =
        Parquet.writeDeletes(newFile(table)).withSpec(table.spec()).buildPositionWriter();
    try (deletes;
        CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
      deletes.write(
          PositionDelete.<Record>create().set(files.iterator().next().file().location(), 1));
    }
    table.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();
    assertThat(pipeline.ingest("{'n':3}").rows())
        .containsExactly("0|{\"a\":[1]}", "2|null", "3|null");
    assertThat(read(fields -> Expressions.alwaysTrue(), 3)).containsExactly(0L, 2L, 3L);
  }

  @Test
  void aFilterSkipsRowGroupsOfARenamedColumn() throws IOException {
    Table table = table(pipeline.ingest("{'n':-1,'d':-0.5}").deliver());
    table.newAppend().appendFile(fileOfSmallRowGroups(table, 1000)).commit();
    table.updateSchema().renameColumn("n", "d").renameColumn("d", "n").commit();
    assertThat(read(fields -> Expressions.alwaysTrue(), Long.MAX_VALUE)).hasSize(1001);
    assertThat(read(fields -> equal(fields, 0, 555L), Long.MAX_VALUE)).contains(555L).hasSize(100);
    assertThat(read(fields -> equal(fields, 1, 555.0), Long.MAX_VALUE)).contains(555L).hasSize(100);
  }

  @Test
  void aLimitLeavesOutTheSplitsThatItDoesNotNeed() {
    pipeline.ingest("{'n':1}", "{'n':2}").deliver().ingest("{'n':3}").ingest("{'n':4}");
    assertThat(read(fields -> Expressions.alwaysTrue(), 2)).containsExactly(1L, 2L);
    assertThat(read(fields -> Expressions.alwaysTrue(), 3)).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    try (CloseableIterable<FileScanTask> files =
        table(pipeline.ingest("{'n':1}").deliver()).newScan().planFiles()) {
      DataFile file = files.iterator().next().file();
      Files.write(
          Path.of(file.location().replaceFirst("^file:", "")),
          new byte[(int) file.fileSizeInBytes()]);
      assertThatThrownBy(pipeline::rows)
          .isInstanceOf(SkipprException.class)
          .hasMessageStartingWith("Cannot read " + file.location());
    }
  }

  private static Expression equal(List<FieldPath> fields, int position, Object value) {
    ValueLiteralExpression literal = new ValueLiteralExpression(value);
    FieldReferenceExpression field =
        new FieldReferenceExpression("f", literal.getOutputDataType(), 0, position);
    return new Filters(fields)
        .convert(
            CallExpression.permanent(
                BuiltInFunctionDefinitions.EQUALS, List.of(field, literal), DataTypes.BOOLEAN()));
  }

  /** The first column of the rows that the scan gives. */
  private List<Long> read(Function<List<FieldPath>, Expression> filter, long limit) {
    try (StatementTables tables =
        new StatementTables(new Pipelines(List.of("p"), name -> pipeline.pipeline()))) {
      PinnedTable table = tables.pin(new TableName("p", "p"));
      List<FieldPath> fields = FieldPath.all(table.schema());
      List<Long> values = new ArrayList<>();
      try (Split.Cursor cursor =
          new SplitsCursor(
              new Scan(fields, filter.apply(fields), limit).plan(table, table.schema()))) {
        for (RowData row = cursor.next(); row != null; row = cursor.next()) {
          values.add(row.getLong(0));
        }
      }
      return values;
    }
  }

  private static DataFile fileOfSmallRowGroups(Table table, int rows) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(newFile(table))
            .forTable(table)
            .set("write.parquet.row-group-size-bytes", "1")
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      for (long n = 0; n < rows; n++) {
        writer.write(GenericRecord.create(table.schema()).copy("n", n, "d", (double) n));
      }
    }
    return writer.toDataFile();
  }

  private static OutputFile newFile(Table table) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  private static Table table(TestPipeline pipeline) {
    return pipeline.lake().load("p").orElseThrow().table();
  }
}
