package dev.skipprflink.connector.iceberg.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalCatalogTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final Namespace RAW = Namespace.of("raw");
  private static final TableIdentifier RIDES = TableIdentifier.of(RAW, "rides");

  private Path warehouse;
  private Path metadata;
  private Path hint;
  private LocalCatalog catalog;

  @BeforeEach
  void open(@TempDir Path directory) {
    warehouse = directory.resolve("a lake %20 #1");
    metadata = warehouse.resolve("raw/rides/metadata");
    hint = metadata.resolve("version-hint.text");
    catalog = new LocalCatalog(warehouse);
  }

  @Test
  void readingAMissingWarehouseCreatesNothing() {
    assertThat(catalog.listTables(RAW)).isEmpty();
    assertThat(catalog.tableExists(RIDES)).isFalse();
    assertThat(catalog.dropTable(RIDES)).isFalse();
    catalog.repairVersionHint(RIDES);
    assertThat(warehouse).doesNotExist();
  }

  @Test
  void anUnreadableWarehouseIsAnError() throws IOException {
    Files.writeString(warehouse, "a file");
    assertThatThrownBy(() -> catalog.listTables(RAW))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("Cannot list the tables in " + warehouse);
    assertThatThrownBy(() -> catalog.tableExists(RIDES))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("Cannot read the table in " + warehouse);
  }

  @Test
  void aTransactionCreatesTheTableWithItsFirstRows() throws IOException {
    Transaction create = catalog.buildTable(RIDES, SCHEMA).createTransaction();
    create.newFastAppend().appendFile(dataFile(create.table())).commit();
    assertThat(catalog.listTables(RAW)).isEmpty();
    create.commitTransaction();
    Files.writeString(warehouse.resolve("raw/notes.txt"), "not a table");

    assertThat(catalog.listTables(RAW)).containsExactly(RIDES);
    assertThat(catalog.loadTable(RIDES).newScan().planFiles())
        .extracting(task -> task.file().location())
        .containsExactly(warehouse + "/raw/rides/data/a.parquet");
    assertThat(hint).hasContent("1");
  }

  @Test
  void theSecondCreatorLoses() {
    Transaction late = catalog.buildTable(RIDES, SCHEMA).createTransaction();
    catalog.createTable(RIDES, SCHEMA);
    assertThatThrownBy(late::commitTransaction)
        .isInstanceOfAny(CommitFailedException.class, AlreadyExistsException.class)
        .hasMessageContaining("came first");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "99", "", "junk", "missing"})
  void aWrongHintMisleadsNobodyAndIsMended(String wrong) throws IOException {
    Table table = catalog.createTable(RIDES, SCHEMA);
    set(table, "2");
    set(table, "3");
    Files.delete(metadata.resolve("v2.metadata.json"));

    spoilHint(wrong);
    assertThat(catalog.loadTable(RIDES).properties()).containsEntry("n", "3");
    catalog.repairVersionHint(RIDES);
    assertThat(hint).hasContent("3");

    spoilHint(wrong);
    set(catalog.loadTable(RIDES), "4");
    assertThat(hint).hasContent("4");
  }

  @Test
  void exactlyOneRacerWinsEachVersion() throws Exception {
    catalog.createTable(RIDES, SCHEMA);
    int racers = 4;
    ExecutorService threads = Executors.newFixedThreadPool(racers);
    try {
      for (int version = 2; version <= 16; version++) {
        CyclicBarrier start = new CyclicBarrier(racers);
        List<Callable<Optional<String>>> commits = new ArrayList<>();
        for (int racer = 0; racer < racers; racer++) {
          String name = version + "/" + racer;
          commits.add(() -> race(name, start));
        }
        List<String> winners = new ArrayList<>();
        for (Future<Optional<String>> outcome : threads.invokeAll(commits)) {
          outcome.get().ifPresent(winners::add);
        }
        assertThat(winners).containsExactly(catalog.loadTable(RIDES).properties().get("n"));
        assertThat(hint).hasContent(Integer.toString(version));
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aFailureAfterTheLinkIsUnknownAndDeletesNothing() throws IOException {
    Table table = catalog.createTable(RIDES, SCHEMA);
    Files.delete(hint);
    Files.createDirectory(hint);
    assertThatThrownBy(() -> table.newFastAppend().appendFile(dataFile(table)).commit())
        .isInstanceOf(CommitStateUnknownException.class)
        .hasMessageContaining("Cannot commit to the table in " + warehouse);
    assertThat(catalog.loadTable(RIDES).newScan().planFiles()).hasSize(1);
  }

  @Test
  void oldVersionsAreDeletedOnRequestAndTheirNumbersStayTaken() throws IOException {
    Map<String, String> keepTwo =
        Map.of(
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "2");
    Table table = catalog.buildTable(RIDES, SCHEMA).withProperties(keepTwo).create();
    TableOperations paused = operations();
    TableMetadata first = paused.current();
    for (int version = 2; version <= 6; version++) {
      set(table, Integer.toString(version));
    }
    assertThat(DurableFiles.list(metadata))
        .containsExactly(
            "v4.metadata.json", "v5.metadata.json", "v6.metadata.json", "version-hint.text");
    assertThatThrownBy(() -> paused.commit(first, first.replaceProperties(Map.of("n", "late"))))
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContaining("came first");
  }

  @Test
  void aDroppedTableTakesNoMoreCommits() {
    Table old = catalog.createTable(RIDES, SCHEMA);
    assertThat(catalog.dropTable(RIDES)).isTrue();
    assertThat(warehouse.resolve("raw")).isEmptyDirectory();
    catalog.createTable(RIDES, SCHEMA);
    assertThatThrownBy(() -> set(old, "2"))
        .isInstanceOf(NoSuchTableException.class)
        .hasMessageContaining("dropped and created again");
  }

  @Test
  void droppingWithoutPurgeKeepsTheData() throws IOException {
    Table table = catalog.createTable(RIDES, SCHEMA);
    String data = dataFile(table).location();
    table.io().newOutputFile(data).create().close();
    assertThat(catalog.dropTable(RIDES, false)).isTrue();
    assertThat(catalog.listTables(RAW)).isEmpty();
    assertThat(Path.of(data)).exists();
  }

  @Test
  void damagedMetadataIsNamed() throws IOException {
    catalog.createTable(RIDES, SCHEMA);
    Files.writeString(metadata.resolve("v2.metadata.json"), "{\"format-");
    assertThatThrownBy(() -> catalog.loadTable(RIDES))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("v2.metadata.json: it is not Iceberg table metadata");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "../out", "a/b", "a\\b"})
  void namesStayInsideTheWarehouse(String name) {
    for (TableIdentifier identifier :
        List.of(TableIdentifier.of("raw", name), TableIdentifier.of(name, "rides"))) {
      assertThatThrownBy(() -> catalog.createTable(identifier, SCHEMA))
          .isInstanceOf(SkipprException.class)
          .hasMessageContaining("Cannot keep a table named");
      assertThat(catalog.tableExists(identifier)).isFalse();
      assertThat(catalog.dropTable(identifier)).isFalse();
    }
    assertThat(warehouse.getParent()).isEmptyDirectory();
  }

  private Optional<String> race(String name, CyclicBarrier start) throws Exception {
    TableOperations operations = operations();
    TableMetadata base = operations.current();
    start.await();
    try {
      operations.commit(base, base.replaceProperties(Map.of("n", name)));
      return Optional.of(name);
    } catch (CommitFailedException e) {
      return Optional.empty();
    }
  }

  private TableOperations operations() {
    return ((HasTableOperations) catalog.loadTable(RIDES)).operations();
  }

  private void spoilHint(String content) throws IOException {
    if (content.equals("missing")) {
      Files.delete(hint);
    } else {
      Files.writeString(hint, content);
    }
  }

  private static void set(Table table, String value) {
    table.updateProperties().set("n", value).commit();
  }

  private static DataFile dataFile(Table table) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(table.locationProvider().newDataLocation("a.parquet"))
        .withFileSizeInBytes(10)
        .withRecordCount(1)
        .build();
  }
}
