package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.FileKeys;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.SchemaEdit;
import dev.skipprflink.job.schema.SchemaJson;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergDestinationTest {
  private static final PipelineId PIPELINE = new PipelineId("depot", "parcels");
  private static final TableIdentifier ID = TableIdentifier.of("raw", "t");

  @TempDir Path dir;
  private Log log;
  private IcebergDestination destination;

  /** Stands in for the catalog's next commit, and is given the real one to run. */
  private transient Consumer<Runnable> nextCommit;

  @BeforeEach
  void open() {
    log = Log.open(DiskLogLocation.at(dir.resolve("log")));
    destination =
        new IcebergDestination(
            new HookedLake(), "raw", PIPELINE, FileKeys.NONE, TableSettings.DEFAULT);
  }

  @Test
  void rowsAndMarkerAppearTogetherInAFormat2Table() {
    String part = part("{\"n\":1}");
    assertThat(destination.marker("t")).isEmpty();
    assertThat(rows()).isEmpty();

    destination.commit("t", Optional.empty(), marker(1), List.of(part));

    assertThat(destination.marker("t")).contains(marker(1));
    assertThat(destination.markedTables(any -> true)).containsExactly("t");
    assertThat(rows()).containsExactly("Record(1)");
    assertThat(((BaseTable) table()).operations().current().formatVersion()).isEqualTo(2);
    assertThat(table().currentSnapshot().deleteManifests(table().io())).isEmpty();
    assertThat(table().currentSnapshot().summary()).containsEntry("skippr.pipeline", "parcels");
  }

  @Test
  void aRangeThatDoesNotStartAtTheMarkerIsRefused() {
    deliver(1, "{\"n\":1}");
    String replay = part("{\"n\":1}");

    assertThatThrownBy(() -> destination.commit("t", Optional.empty(), marker(1), List.of(replay)))
        .isInstanceOf(MarkerMovedException.class)
        .hasMessageContaining("raw/t");
    assertThat(rows()).hasSize(1);
  }

  @Test
  void aRivalThatCommitsBetweenTheCheckAndTheSwapWinsAlone() {
    String mine = part("{\"n\":1}");
    nextCommit =
        commit -> {
          deliver(1, "{\"n\":1}");
          commit.run();
        };

    assertThatThrownBy(() -> destination.commit("t", Optional.empty(), marker(1), List.of(mine)))
        .isInstanceOf(MarkerMovedException.class)
        .hasMessageContaining("raw/t");
    assertThat(rows()).hasSize(1);
  }

  @Test
  void anUnrelatedCommitInBetweenOnlyCausesARetry() {
    String part = part("{\"n\":1}");
    nextCommit =
        commit -> {
          table().updateProperties().set("owner", "someone").commit();
          commit.run();
        };

    destination.commit("t", Optional.empty(), marker(1), List.of(part));

    assertThat(rows()).hasSize(1);
    assertThat(destination.marker("t")).contains(marker(1));
    assertThat(table().properties()).containsEntry("owner", "someone");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWhoseReplyIsLostLeavesOneReadableCopy(boolean reportedAsConflict) {
    String part = part("{\"n\":1}");
    nextCommit =
        commit -> {
          commit.run();
          throw reportedAsConflict
              ? new CommitFailedException("retried")
              : new CommitStateUnknownException(new IOException("timed out"));
        };

    assertThatThrownBy(() -> destination.commit("t", Optional.empty(), marker(1), List.of(part)))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("Run the command again");
    assertThat(destination.marker("t")).contains(marker(1));
    assertThat(rows()).containsExactly("Record(1)");
  }

  @Test
  void theMarkerOutlivesCompactionAndExpiry() {
    String part = part("{\"n\":1}");
    destination.commit("t", Optional.empty(), marker(1), List.of(part));
    Table table = table();
    table
        .newRewrite()
        .deleteFile(PartFiles.of(part).get(0))
        .addFile(PartFiles.of(part("{\"n\":1}")).get(0))
        .commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();

    assertThat(table().snapshots())
        .singleElement()
        .satisfies(left -> assertThat(left.operation()).isEqualTo("replace"));
    assertThat(destination.marker("t")).contains(marker(1));
  }

  @Test
  void aRollbackDeletesRowsAndLeavesTheMarker() {
    deliver(1, "{\"n\":1}");
    long first = table().currentSnapshot().snapshotId();
    deliver(2, "{\"n\":2}");
    table().manageSnapshots().rollbackTo(first).commit();

    assertThat(destination.marker("t")).contains(marker(2));
    deliver(3, "{\"n\":3}");
    assertThat(rows()).containsExactlyInAnyOrder("Record(1)", "Record(3)");
  }

  @Test
  void aSnapshotMayLackASummary() {
    deliver(1, "{\"n\":1}");
    TableOperations operations = ((BaseTable) table()).operations();
    TableMetadata before = operations.current();
    Snapshot bare =
        SnapshotParser.fromJson(
            "{\"snapshot-id\":7,\"sequence-number\":2,\"timestamp-ms\":%s,\"manifest-list\":\"%s\"}"
                .formatted(
                    before.lastUpdatedMillis(), before.currentSnapshot().manifestListLocation()));
    operations.commit(before, TableMetadata.buildFrom(before).addSnapshot(bare).build());

    assertThat(destination.marker("t")).contains(marker(1));
  }

  @Test
  void columnsAreAddedAtAnyDepthAndUnderAnyName() {
    deliver(1, "{\"l\":[[{\"a\":1}]],\"x.y\":{\"p\":1}}");
    deliver(2, "{\"l\":[[{\"a\":2,\"b\":{\"c\":3}}]],\"x.y\":{\"q.r\":4},\"z z\":true}");

    assertThat(rows())
        .containsExactlyInAnyOrder(
            "Record([[Record(1, null)]], Record(1, null), null)",
            "Record([[Record(2, Record(3))]], Record(null, 4), true)");
    assertThat(destination.schema("t")).contains(log.schema("t"));
  }

  @Test
  void aColumnThatSomeoneRenamedIsStillFilledAndOneTheyAddedIsLeftAlone() {
    deliver(1, "{\"n\":1}");
    table()
        .updateSchema()
        .renameColumn("n", "number")
        .addColumn(
            "theirs", Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.FloatType.get()))
        .commit();
    deliver(2, "{\"n\":2,\"m\":3}");

    assertThat(table().schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("number", "theirs", "m");
    assertThat(rows()).containsExactlyInAnyOrder("Record(1, null, null)", "Record(2, null, 3)");
  }

  @Test
  void aColumnThatIsReplacedMakesWayAtAnyDepth() {
    deliver(1, "{\"n\":1,\"l\":[{\"x\":true}]}");
    TableSchema before = log.schema("t");
    apply("[{'name':'n','type':'date'}]");
    apply(
        "[{'name':'n','type':'string'},{'name':'l','type':'array','element':{'type':'record','fields':[{'name':'x','type':'long'}]}}]");
    deliver(2, "{\"n\":\"a\",\"l\":[{\"x\":7}]}");

    assertThat(destination.schema("t").orElseThrow().fieldPaths().values())
        .containsExactly("n", "n_long", "l", "l.x", "l.x_boolean", "n_date");
    assertThat(rows())
        .containsExactlyInAnyOrder(
            "Record(null, 1, [Record(null, true)], null)",
            "Record(a, null, [Record(7, null)], null)");
    assertThatCode(() -> destination.openPart("t", before).close()).doesNotThrowAnyException();
  }

  @Test
  void aColumnThatNamesAPartitionKeepsItsNameThere() {
    deliver(1, "{\"n\":1}");
    table().updateSpec().addField("n").commit();
    apply("[{'name':'n','type':'string'}]");
    deliver(2, "{\"n\":\"a\"}");
    deliver(3, "{\"n\":\"b\"}");

    assertThat(table().schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("n_2", "n");
    assertThat(rows())
        .containsExactlyInAnyOrder("Record(null, 1)", "Record(a, null)", "Record(b, null)");
  }

  @Test
  void aFileWrittenBeforeItsPartitionWasWidenedIsCommitted() {
    apply("[{'name':'n','type':'decimal(2,0)'}]");
    deliver(1, "{\"n\":1}");
    table().updateSpec().addField("n").commit();
    String narrow = part("{\"n\":2}");
    apply("[{'name':'n','type':'decimal(30,0)'}]");
    destination.commit(
        "t", destination.marker("t"), marker(2), List.of(narrow, part("{\"n\":3000000000}")));

    assertThat(rows()).containsExactlyInAnyOrder("Record(1)", "Record(2)", "Record(3000000000)");
  }

  private void apply(String fields) {
    log.evolve(
        "t",
        saved ->
            SchemaEdit.apply(saved, SchemaJson.parse(fields.replace('\'', '"'), "t"), true)
                .schema());
  }

  @Test
  void aColumnIdThatAnotherHistoryReusedDoesNotFillTheWrongColumn() {
    deliver(1, "{\"a\":1}");
    log = Log.open(DiskLogLocation.at(dir.resolve("restored")));
    deliver(2, "{\"b\":2,\"a\":3}");

    assertThat(rows()).containsExactlyInAnyOrder("Record(1, null)", "Record(3, 2)");
  }

  @Test
  void aColumnOfAnotherTypeIsRefusedByName() {
    table(new Schema(Types.NestedField.optional(1, "n", Types.StringType.get())));

    assertThatThrownBy(() -> part("{\"n\":1}"))
        .isInstanceOf(SkipprException.class)
        .hasMessageContainingAll("'n' (long)", "string");
  }

  @Test
  void aTableWithSomeoneElsesRowsIsRefusedButAnotherWorkspacesIsShared() {
    deliver(1, "{\"n\":1}");
    IcebergDestination other =
        new IcebergDestination(
            new HookedLake(),
            "raw",
            new PipelineId("other", "parcels"),
            FileKeys.NONE,
            TableSettings.DEFAULT);
    assertThat(other.marker("t")).isEmpty();
    assertThat(other.markedTables(any -> true)).isEmpty();

    table().updateProperties().remove(new PipelineProperties(PIPELINE).markerKey()).commit();
    assertThatThrownBy(() -> destination.marker("t"))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining("rows that no pipeline wrote");
  }

  @Test
  void aVersionHintThatACrashLeftBehindIsMended() throws IOException {
    deliver(1, "{\"n\":1}");
    Path hint = dir.resolve("lake/raw/t/metadata/version-hint.text");
    Files.writeString(hint, "1");

    assertThat(destination.marker("t")).contains(marker(1));
    assertThat(hint).hasContent("2");
  }

  private void deliver(long entry, String json) {
    destination.commit("t", destination.marker("t"), marker(entry), List.of(part(json)));
  }

  private String part(String json) {
    return TestParts.write(destination, log, "t", json);
  }

  private static Marker marker(long entry) {
    return new Marker("log", new EntryRef(entry, "id" + entry));
  }

  private LocalLake lake() {
    return new LocalLake(dir.resolve("lake").toString());
  }

  private Table table() {
    return lake().catalog().loadTable(ID);
  }

  private void table(Schema schema) {
    lake().catalog().createTable(ID, schema);
  }

  private List<String> rows() {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table()).build()) {
      records.forEach(record -> rows.add(record.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** The real local lake, whose commits pass through {@link #nextCommit}. */
  private final class HookedLake implements Lake {
    private static final long serialVersionUID = 1L;

    @Override
    public Catalog catalog() {
      Catalog real = lake().catalog();
      return forwarding(
          Catalog.class,
          real,
          "loadTable",
          arguments -> {
            TableOperations operations =
                ((BaseTable) real.loadTable((TableIdentifier) arguments[0])).operations();
            return new BaseTable(
                forwarding(
                    TableOperations.class,
                    operations,
                    "commit",
                    versions -> commit(operations, versions)),
                "t");
          });
    }

    private Object commit(TableOperations operations, Object[] versions) {
      Consumer<Runnable> hook = nextCommit == null ? Runnable::run : nextCommit;
      nextCommit = null;
      hook.accept(
          () -> operations.commit((TableMetadata) versions[0], (TableMetadata) versions[1]));
      return null;
    }

    @Override
    public String describe(TableIdentifier table) {
      return lake().describe(table);
    }

    @Override
    public void repair(TableIdentifier table) {
      lake().repair(table);
    }
  }

  private static <T> T forwarding(
      Class<T> type, T real, String except, Function<Object[], Object> instead) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return method.getName().equals(except)
                    ? instead.apply(arguments)
                    : method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
