package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.Transform;
import dev.skipprflink.job.connector.FileKeys;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionedTableIT {
  private static final PipelineId PIPELINE = new PipelineId("depot", "parcels");

  @TempDir Path dir;
  private Log log;
  private IcebergDestination destination;
  private String name = "t";
  private long entry;

  @BeforeEach
  void open() {
    log = Log.open(DiskLogLocation.at(dir.resolve("log")));
  }

  @Test
  void eachPartitionGetsOneSortedFileInItsFolders() {
    keys("to.city", "", "at", "day", "n");
    deliver(
        "{'n':3,'to':{'city':'Oslo'},'at':'2031-03-09T23:30:00-01:00'}",
        "{'n':2,'to':{'city':'Bern'},'at':'1969-12-31T23:59:59Z'}",
        "{'n':1,'to':{'city':'Oslo'},'at':'2031-03-10T10:00:00Z'}",
        "{'n':4}");

    assertThat(spec()).containsExactly("to.city identity", "by_at_day day");
    assertThat(files())
        .containsExactly(
            "to.city=Bern/by_at_day=1969-12-31 [2]",
            "to.city=Oslo/by_at_day=2031-03-10 [1, 3]",
            "to.city=null/by_at_day=null [4]");
    assertThat(table().sortOrder())
        .matches(SortOrder.builderFor(table().schema()).asc("n").build()::sameOrder);
    assertThat(tasks())
        .allMatch(task -> task.file().sortOrderId() == table().sortOrder().orderId());
  }

  @Test
  void aFileThatFailsTakesTheOthersOfItsPartAlong() throws IOException {
    keys("city", "", "", "", "");
    deliver("{'n':1,'city':'Oslo'}");
    Path data = Path.of(table().location(), "data");
    Files.createFile(data.resolve("city=York"));

    assertThatThrownBy(() -> part("{'n':2,'city':'Bern'}", "{'n':3,'city':'York'}"))
        .hasMessageContaining("city=York");

    assertThat(data.resolve("city=Bern")).isEmptyDirectory();
  }

  @Test
  void anyTextIsASafeFolderAndAnExactValue() {
    keys("a/b", "", "", "", "");
    List<String> values =
        List.of(
            "../../x",
            "..",
            "",
            "null",
            "*",
            "ü".repeat(400),
            "ü".repeat(401),
            "😀".repeat(90),
            "a b%2F");
    deliver(values.stream().map(value -> "{'n':1,'a/b':'" + value + "'}").toArray(String[]::new));

    assertThat(tasks())
        .allSatisfy(
            task ->
                assertThat(
                        dir.resolve("lake/raw/t/data")
                            .relativize(Path.of(task.file().location()).normalize())
                            .toString())
                    .matches("a%2Fb=[\\w%+.~]{0,73}/[\\w-]+\\.parquet"))
        .extracting(task -> task.file().partition().get(0, CharSequence.class).toString())
        .containsExactlyInAnyOrderElementsOf(values);
  }

  @Test
  void everyScalarTypeCanPartition() {
    keys("b,x,wide,d,at,local,n", "", "", "", "");
    deliver(
        "{'n':1,'b':true,'x':-0.5,'wide':1234567890123456789012,'d':'2031-03-09','at':'2031-03-09T10:00:00Z','local':'2031-03-09T10:00:00'}",
        "{'n':2}");

    assertThat(rows())
        .containsExactly(
            "Record(1, true, -0.5, 1234567890123456789012, 2031-03-09, 2031-03-09T10:00Z, 2031-03-09T10:00)",
            "Record(2, null, null, null, null, null, null)");
  }

  @Test
  void onlyAllowedValuesGetAPartitionAndOtherRowsKeepTheirValue() {
    keys("r", "EU,7", "", "", "");
    deliver("{'n':1,'r':'EU'}", "{'n':2,'r':'Mars'}", "{'n':3}");

    assertThat(files()).containsExactly("p_r=EU [1]", "p_r=null [2, 3]");
    assertThat(rows())
        .containsExactly("Record(1, EU, EU)", "Record(2, Mars, null)", "Record(3, null, null)");
    assertThat(destination.schema("t")).contains(log.schema("t"));

    keys("n", "EU,7", "", "", "");
    deliver("{'n':7}", "{'n':8}");
    assertThat(files()).contains("p_n=7 [7]", "p_n=null [8]");
  }

  @Test
  void theFirstTimeThatIsPresentGivesThePartition() {
    keys("", "", "sent,seen", "month", "");
    deliver(
        "{'n':1,'sent':'2031-01-31T10:00:00Z','seen':'2031-02-01'}",
        "{'n':2,'seen':'2031-02-01'}",
        "{'n':3}");

    assertThat(files())
        .containsExactly(
            "by__batch_time_month=2031-01 [1]",
            "by__batch_time_month=2031-02 [2]",
            "by__batch_time_month=null [3]");
  }

  @Test
  void aUsersColumnNeverSharesANameWithOursWhicheverCameFirst() {
    keys("r", "EU", "at", "year", "");
    deliver("{'n':1,'r':'EU','P_R':'mine','at':'2031-03-09'}");
    deliver("{'n':2,'r':'EU','p_r_2':'late','by_at_year':'later'}");
    deliver("{'n':3,'p_r_2':'again'}");

    assertThat(table().schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("n", "r", "P_R", "at", "p_r_2", "p_r_2_5", "by_at_year_6");
    assertThat(rows())
        .containsExactly(
            "Record(1, EU, mine, 2031-03-09, EU, null, null)",
            "Record(2, EU, null, null, EU, late, later)",
            "Record(3, null, null, null, null, again, null)");
  }

  @Test
  void theSpecFollowsTheSchemaAndTheKeys() {
    keys("r", "", "at", "hour", "r");
    deliver("{'n':1}");
    deliver("{'n':2,'r':'EU','at':'2031-03-09T10:59:00'}");
    keys("", "", "at", "year", "at");
    deliver("{'n':3,'r':'EU','at':'2031-03-09T10:59:00'}");
    keys("", "", "", "", "");
    deliver("{'n':4,'r':'EU'}");
    assertThat(table().sortOrder().isUnsorted()).isTrue();
    keys("r", "", "at", "hour", "");
    deliver("{'n':5,'r':'US'}");

    assertThat(files())
        .containsExactly(
            " [1]",
            " [4]",
            "by_at_year=2031 [3]",
            "r=EU/by_at_hour=2031-03-09-10 [2]",
            "r=US/by_at_hour=null [5]");
  }

  @Test
  void unusableFieldsAreLeftOutWithAWarningAndDatesHaveNoHours() {
    keys("rec,l.x", "", "s,d", "hour", "l,nowhere");
    deliver("{'n':1,'rec':{'a':1},'l':[{'x':1}],'s':'noon','d':'2031-03-09'}");

    assertThat(files()).containsExactly("by_d_day=2031-03-09 [1]");
    FileKeys keys = keys("rec,l.x", "", "s,d", "hour", "l,nowhere");
    assertThat(WantedLayout.of(keys, log.schema("t")).warnings())
        .zipSatisfy(
            List.of(
                "'rec': its type is record",
                "'l.x': its type is array",
                "'s': its type is string",
                "'d' holds dates",
                "batch_order_fields ignores 'l'"),
            (warning, words) -> assertThat(warning).contains(words));
    assertThat(keys.unmatched(List.of(log.schema("t"))))
        .singleElement()
        .asString()
        .startsWith("batch_order_fields never matched any namespace: nowhere.");
  }

  @Test
  void filesKeepTheSpecTheyWereWrittenForAndASpecMadeByHandIsFollowed() {
    keys("", "", "", "", "");
    deliver("{'n':1,'r':'EU'}");
    table().updateSpec().addField(Expressions.truncate("r", 1)).commit();
    String part = part("{'n':2,'r':'EU'}", "{'n':3,'r':'US'}");
    table().updateSpec().removeField("r_trunc_1").addField("n").commit();
    commit(part);

    assertThat(files()).containsExactly(" [1]", "r_trunc_1=E [2]", "r_trunc_1=U [3]");
    assertThat(tasks()).extracting(task -> task.spec().specId()).containsExactlyInAnyOrder(0, 1, 1);
  }

  @Test
  void tooManyPartitionsAreRefusedBeforeAnyFileUntilTheKeysChange() {
    String[] lines =
        IntStream.rangeClosed(0, Partitions.MAX_PER_PART)
            .mapToObj(n -> "{'n':" + n + "}")
            .toArray(String[]::new);
    keys("n", "", "", "", "");

    assertThatThrownBy(() -> deliver(lines))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("more than 50000 partitions of n");
    assertThat(dir.resolve("lake/raw/t/data")).doesNotExist();

    keys("", "", "", "", "");
    deliver(lines);
    assertThat(tasks()).map(task -> task.file().recordCount()).containsExactly(50_001L);
  }

  @Test
  void deadlettersAreNeitherPartitionedNorSorted() {
    name = "_dl_parcels";
    keys("n", "", "", "", "n");
    deliver("{'n':2}", "{'n':1}");

    assertThat(files()).containsExactly(" [2, 1]");
  }

  @Test
  void aLiteralNameWinsAndFlattenedColumnsAnswerToDots() {
    Column inner = Column.of(2, "b", ColumnType.LONG);
    Column record = Column.of(1, "a", ColumnType.RECORD, inner);
    Column literal = Column.of(3, "a.b", ColumnType.LONG);
    Column flat = Column.of(4, "a_b", ColumnType.LONG);
    FileKeys flattened = new FileKeys(Transform.Files.NONE, true);

    assertThat(FileKeys.NONE.find(new TableSchema(List.of(record, literal), 4), "a.b"))
        .containsExactly(literal);
    assertThat(flattened.find(new TableSchema(List.of(record, flat), 4), "a.b"))
        .containsExactly(record, inner);
    assertThat(flattened.find(new TableSchema(List.of(flat), 4), "a.b")).containsExactly(flat);
    assertThat(FileKeys.NONE.find(new TableSchema(List.of(flat), 4), "a.b")).isEmpty();
  }

  private FileKeys keys(String partition, String allowed, String time, String unit, String order) {
    Function<String, List<String>> list =
        text -> text.isEmpty() ? List.of() : List.of(text.split(","));
    FileKeys keys =
        new FileKeys(
            new Transform.Files(
                list.apply(partition),
                list.apply(allowed),
                list.apply(time),
                unit,
                "by_",
                list.apply(order)),
            false);
    destination =
        new IcebergDestination(
            new LocalLake(dir.resolve("lake").toString()),
            "raw",
            PIPELINE,
            keys,
            TableSettings.DEFAULT);
    return keys;
  }

  private void deliver(String... lines) {
    commit(part(lines));
  }

  private void commit(String part) {
    entry++;
    destination.commit(
        name,
        destination.marker(name),
        new Marker("log", new EntryRef(entry, "id")),
        List.of(part));
  }

  private String part(String... lines) {
    return TestParts.write(destination, log, name, String.join("\n", lines).replace('\'', '"'));
  }

  private Table table() {
    return destination.load(name).orElseThrow().table();
  }

  private List<String> spec() {
    return table().spec().fields().stream()
        .map(field -> field.name() + " " + field.transform())
        .toList();
  }

  private List<FileScanTask> tasks() {
    return all(table().newScan().planFiles());
  }

  /** Each file's folders, which must be its partition, and its values of {@code n} in order. */
  private List<String> files() {
    Table table = table();
    List<String> files = new ArrayList<>();
    for (FileScanTask task : tasks()) {
      String folders = task.spec().partitionToPath(task.file().partition());
      assertThat(Path.of(task.file().location()).getParent())
          .isEqualTo(Path.of(table.location(), "data", folders));
      Schema schema = table.schema().select("n");
      List<Record> rows =
          all(
              Parquet.read(table.io().newInputFile(task.file()))
                  .project(schema)
                  .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
                  .build());
      files.add(folders + " " + rows.stream().map(row -> row.get(0)).toList());
    }
    return files.stream().sorted().toList();
  }

  private List<String> rows() {
    return all(IcebergGenerics.read(table()).build()).stream()
        .map(Record::toString)
        .sorted()
        .toList();
  }

  private static <T> List<T> all(CloseableIterable<T> items) {
    try (items) {
      List<T> list = new ArrayList<>();
      items.forEach(list::add);
      return list;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
