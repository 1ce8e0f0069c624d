package dev.skipprflink.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.connector.iceberg.upkeep.TableUpkeep;
import dev.skipprflink.job.connector.FileKeys;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.Upkeep;
import dev.skipprflink.job.log.EntryRef;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.store.DiskLogLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A table that a test delivers to, and keeps up at a time of its choosing. */
final class KeptTable {
  static final TableIdentifier ID = TableIdentifier.of("raw", "t");
  static final UpkeepSettings DEFAULT = UpkeepSettings.DEFAULT;

  /** Merges any two small files, and keeps only the current snapshot. */
  static final UpkeepSettings EAGER =
      with(
          new UpkeepSettings.Compaction(true, 128 << 20, 2),
          new UpkeepSettings.Snapshots(true, 0, 1, false));

  /** Expires nothing, so that upkeep's only commit is that of compaction. */
  static final UpkeepSettings MERGING = with(EAGER.compaction(), DEFAULT.snapshots());

  /** Partitions by {@code to.city}, and sorts by {@code n}. */
  static final FileKeys BY_CITY =
      new FileKeys(
          new Transform.Files(List.of("to.city"), List.of(), List.of(), "", "", List.of("n")),
          false);

  final Lake lake;
  final Log log;
  final IcebergDestination destination;

  /** Stands in for upkeep's next commit, and is given the real one to run. */
  Consumer<Runnable> nextCommit;

  private int entries;

  KeptTable(Path dir) {
    this(dir, new LocalLake(dir.resolve("lake").toString()), FileKeys.NONE);
  }

  KeptTable(Path dir, Lake lake, FileKeys keys) {
    this.lake = lake;
    this.log = Log.open(DiskLogLocation.at(dir.resolve("log")));
    this.destination =
        new IcebergDestination(
            lake, "raw", new PipelineId("depot", "parcels"), keys, TableSettings.DEFAULT);
  }

  static UpkeepSettings with(
      UpkeepSettings.Compaction compaction, UpkeepSettings.Snapshots snapshots) {
    return new UpkeepSettings(
        true, DEFAULT.onceSeconds(), compaction, snapshots, DEFAULT.metadata(), DEFAULT.orphans());
  }

  static Upkeep.Turn turn(Duration ahead) {
    return new Upkeep.Turn(Clock.offset(Clock.systemUTC(), ahead), () -> false, Optional.empty());
  }

  /** One commit for each number, as the row's {@code n}. */
  void deliver(long... numbers) {
    Arrays.stream(numbers).forEach(number -> commit(part("{\"n\":" + number + "}")));
  }

  String part(String json) {
    return TestParts.write(destination, log, "t", json);
  }

  void commit(String part) {
    destination.commit(
        "t",
        destination.marker("t"),
        new Marker("log", new EntryRef(++entries, "entry")),
        List.of(part));
  }

  Upkeep upkeep(UpkeepSettings settings) {
    return new TableUpkeep(() -> Optional.of(hooked()), settings, "the table");
  }

  /** As a new process would, a moment from now. */
  void keepUp(UpkeepSettings settings) {
    keepUp(settings, Duration.ofSeconds(1));
  }

  void keepUp(UpkeepSettings settings, Duration ahead) {
    assertThat(upkeep(settings).run(turn(ahead))).isFalse();
  }

  Table table() {
    return lake.catalog().loadTable(ID);
  }

  /** Changes with every commit. */
  String version() {
    return ((BaseTable) table()).operations().current().metadataFileLocation();
  }

  List<Snapshot> snapshots() {
    return all(CloseableIterable.withNoopClose(table().snapshots()));
  }

  List<DataFile> files() {
    return all(table().newScan().includeColumnStats().planFiles()).stream()
        .map(FileScanTask::file)
        .toList();
  }

  /** What is in one of the table's folders. */
  List<String> stored(String folder) {
    Table table = table();
    return all(
            CloseableIterable.withNoopClose(
                ((SupportsPrefixOperations) table.io())
                    .listPrefix(table.location() + "/" + folder + "/")))
        .stream()
        .map(FileInfo::location)
        .toList();
  }

  List<Record> rows() {
    return all(IcebergGenerics.read(table()).build());
  }

  /** The rows, sorted, with bars between their cells. */
  List<String> texts() {
    return texts(table());
  }

  static List<String> texts(Table table) {
    // Where there are deletes, Iceberg adds each row's position.
    int columns = table.schema().columns().size();
    return all(IcebergGenerics.read(table).build()).stream()
        .map(
            row ->
                IntStream.range(0, columns)
                    .mapToObj(i -> String.valueOf(row.get(i)))
                    .collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  /** Those that apply to some data file. */
  List<DeleteFile> deleteFiles() {
    return all(table().newScan().planFiles()).stream()
        .flatMap(task -> task.deletes().stream())
        .toList();
  }

  List<Long> numbers() {
    return numbers(table().currentSnapshot().snapshotId());
  }

  List<Long> numbers(long snapshot) {
    return all(IcebergGenerics.read(table()).useSnapshot(snapshot).build()).stream()
        .map(row -> (Long) row.getField("n"))
        .sorted()
        .toList();
  }

  static <T> List<T> all(CloseableIterable<T> items) {
    try (items) {
      List<T> all = new ArrayList<>();
      items.forEach(all::add);
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The table, with {@link #nextCommit} in the way of its commits. */
  Table hooked() {
    TableOperations real = ((BaseTable) table()).operations();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("commit")) {
            Consumer<Runnable> hook = Objects.requireNonNullElse(nextCommit, Runnable::run);
            nextCommit = null;
            hook.accept(
                () -> real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
            return null;
          }
          return method.invoke(real, arguments);
        };
    return new BaseTable(
        (TableOperations)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, handler),
        "t");
  }
}
