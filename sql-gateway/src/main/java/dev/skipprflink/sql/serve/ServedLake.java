package dev.skipprflink.sql.serve;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.connector.iceberg.Fence;
import dev.skipprflink.connector.iceberg.FencedFileIO;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import dev.skipprflink.connector.iceberg.SinkCatalog;
import dev.skipprflink.connector.iceberg.WholeCatalog;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.sql.table.TableSinks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/**
 * The one Iceberg catalog that the served pipelines share. The namespaces that they write are
 * <b>ingest's</b>; all others are the clients', whose tables may reach only files in the warehouse.
 * Nothing is cached, and all of it is safe for many threads.
 */
public final class ServedLake {
  /** One of a pipeline's two sinks. */
  private record Writer(Pipeline pipeline, SinkCatalog sink) {}

  private final SinkCatalog shared;
  private final List<Writer> writers;
  private final List<String> closed;

  private ServedLake(SinkCatalog shared, List<Writer> writers, List<String> closed) {
    this.shared = shared;
    this.writers = writers;
    this.closed = closed;
  }

  /** Takes all the configured pipelines, and serves those with an Iceberg sink. Opens nothing. */
  public static ServedLake of(List<Pipeline> pipelines) {
    List<Writer> rows = pipelines.stream().flatMap(each -> writer(each, each.rowTable())).toList();
    if (rows.isEmpty()) {
      throw new SkipprException(
          "skipprd serve needs at least one Iceberg sink. Give a pipeline a data_sink of the type"
              + " Duckdb, SkipprLake, AthenaIceberg or IcebergRest.");
    }
    Writer first = rows.get(0);
    rows.forEach(other -> requireOneCatalog(first, other));
    List<Writer> all = new ArrayList<>(rows);
    pipelines.forEach(each -> writer(each, each.deadletterTable()).forEach(all::add));
    List<Writer> writers = all.stream().filter(each -> isSameCatalog(first, each)).toList();
    writers.forEach(writer -> requireUnambiguous(writer, pipelines));

    List<String> closed = new ArrayList<>();
    all.forEach(writer -> writer.sink().folder().ifPresent(closed::add));
    pipelines.forEach(
        each -> each.log().localPath().ifPresent(log -> closed.add(log.normalize().toString())));
    return new ServedLake(first.sink(), writers, closed.stream().distinct().toList());
  }

  /** Those that write to the catalog. */
  public List<Pipeline> pipelines() {
    return writers.stream().map(Writer::pipeline).distinct().toList();
  }

  /** All of them at any depth, sorted. Ingest's exist from the start, and so does every parent. */
  public List<Namespace> namespaces() {
    Set<Namespace> all = new TreeSet<>(Comparator.comparing(Namespace::toString));
    Stream.concat(
            ingestNamespaces().stream(), catalog().namespaces().stream().filter(this::isReachable))
        .forEach(
            namespace -> {
              for (int depth = 1; depth <= namespace.length(); depth++) {
                all.add(Namespace.of(Arrays.copyOf(namespace.levels(), depth)));
              }
            });
    return List.copyOf(all);
  }

  /** Sorted. A missing namespace has none. */
  public List<TableIdentifier> tables(Namespace namespace) {
    if (!isReachable(namespace)) {
      return List.of();
    }
    return catalog().tables(namespace).stream()
        .filter(this::isReachable)
        .sorted(Comparator.comparing(TableIdentifier::name))
        .toList();
  }

  /**
   * The newest committed version. Read its files through its {@code io()} alone, which for a
   * client's table throws Iceberg's {@code ForbiddenException} for any file that is out of bounds.
   * So does this, for a table that lies outside the warehouse.
   *
   * @throws NoSuchTableException if there is none
   */
  public Table load(TableIdentifier identifier) {
    if (!isReachable(identifier) || !(catalog().load(identifier) instanceof BaseTable table)) {
      throw new NoSuchTableException("Table does not exist: %s", identifier);
    }
    if (ingestNamespaces().contains(identifier.namespace())) {
      return table;
    }
    TableOperations operations = table.operations();
    Fence fence = fence(table.location());
    if (shared.warehouse().isPresent()) {
      fence.require("The location", table.location());
      fence.require("The metadata file", operations.current().metadataFileLocation());
    }
    return new BaseTable(
        new FencedOperations(operations, new FencedFileIO(table.io(), fence)), table.name());
  }

  public List<Namespace> ingestNamespaces() {
    return writers.stream().map(writer -> writer.sink().namespace()).distinct().toList();
  }

  /** Whether it is one of ingest's in any spelling, or lies below one. */
  public boolean isIngest(Namespace namespace) {
    return ingestNamespaces().stream()
        .anyMatch(own -> Names.isWithin(namespace.toString(), own.toString()));
  }

  /** The catalog itself, which guards nothing. */
  public WholeCatalog catalog() {
    return shared.catalog();
  }

  /** Fails with the reason, in words for the user, if the catalog cannot be read. */
  public void probe() {
    IcebergFailures.attempt(
        "read " + shared.description(), () -> catalog().tables(shared.namespace()));
  }

  /** Whether a table's name alone says which folder holds its metadata. */
  public boolean isFolder() {
    return shared.isFolder();
  }

  /** None if the catalog decides where files go. */
  public Optional<String> warehouse() {
    return shared.warehouse();
  }

  /** Where the files of a client's table at this location may be. */
  public Fence fence(String tableLocation) {
    return new Fence(shared.warehouse().orElse(tableLocation), closed);
  }

  /** False for a name that cannot exist, and for a folder that leads out of bounds. */
  public boolean isReachable(Namespace namespace) {
    return ingestNamespaces().contains(namespace)
        || (Names.isValid(namespace)
            && catalog().canHold(namespace)
            && isInBounds(namespace.toString()));
  }

  public boolean isReachable(TableIdentifier table) {
    return ingestNamespaces().contains(table.namespace())
        ? Names.isPlain(table.name())
        : Names.isValid(table)
            && catalog().canHold(table.namespace())
            && Stream.of("", "/" + table.name(), "/" + table.name() + "/metadata")
                .allMatch(below -> isInBounds(table.namespace() + below));
  }

  private boolean isInBounds(String folder) {
    if (!shared.isFolder()) {
      return true;
    }
    String location = shared.warehouse().orElseThrow() + "/" + folder;
    return fence(location).allows(location);
  }

  private static Stream<Writer> writer(Pipeline pipeline, String table) {
    return TableSinks.readable(pipeline, table).stream()
        .map(sink -> new Writer(pipeline, SinkCatalog.of(sink)));
  }

  private static boolean isSameCatalog(Writer one, Writer other) {
    return (one.sink().isFolder() && other.sink().isFolder())
        ? Fence.isSame(one.sink().warehouse().orElseThrow(), other.sink().warehouse().orElseThrow())
        : one.sink().identity().equals(other.sink().identity());
  }

  private static void requireOneCatalog(Writer first, Writer other) {
    if (!isSameCatalog(first, other)) {
      throw new SkipprException(
          "skipprd serve serves one Iceberg catalog, but pipeline '"
              + first.pipeline().name()
              + "' writes to "
              + first.sink().description()
              + ", and pipeline '"
              + other.pipeline().name()
              + "' to "
              + other.sink().description()
              + ". Give their sinks the same catalog and warehouse, or serve each from a config of its own.");
    }
  }

  private static void requireUnambiguous(Writer writer, List<Pipeline> pipelines) {
    String namespace = writer.sink().namespace().toString();
    if (pipelines.stream().map(Pipeline::name).anyMatch(namespace::equalsIgnoreCase)) {
      throw new SkipprException(
          "Cannot serve: ingest namespace '"
              + namespace
              + "' equals a pipeline name, so "
              + namespace
              + ".<table> could mean either. Give the sink another namespace.");
    }
  }
}
