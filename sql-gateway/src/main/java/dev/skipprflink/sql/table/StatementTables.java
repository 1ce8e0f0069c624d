package dev.skipprflink.sql.table;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.sql.dialect.Query;
import dev.skipprflink.sql.dialect.Suggestion;
import dev.skipprflink.sql.dialect.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables of one statement. Each is pinned once, so a self-join sees one state of it. */
public final class StatementTables implements Query.Tables, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatementTables.class);

  private record Opened(Pipeline pipeline, Log log) {}

  private final Pipelines pipelines;
  private final Map<String, Opened> opened = new HashMap<>();
  private final Map<TableName, PinnedTable> pinned = new LinkedHashMap<>();

  public StatementTables(Pipelines pipelines) {
    this.pipelines = pipelines;
  }

  @Override
  public TableName resolve(List<String> typed) {
    if (typed.size() > 2 || pipelines.spelling(typed.get(0)).isEmpty()) {
      throw new SkipprException(
          "Table "
              + typed.stream().map(TableName::typed).collect(Collectors.joining("."))
              + " not found. All tables must be referenced as <pipeline>.<namespace>, or as <pipeline> for the default namespace. "
              + pipelines.choices()
              + Suggestion.of(typed.get(0), pipelines.names()));
    }
    String pipeline = typed.get(0);
    TableName name =
        name(pipeline, typed.size() == 2 ? typed.get(1) : open(pipeline).pipeline().rowTable());
    PinnedTable table = pin(name);
    if (table.schema().columns().isEmpty() && table.storedRows() == 0) {
      List<TableName> others =
          rowTables(pipeline).stream().filter(other -> !other.equals(name)).toList();
      if (!others.isEmpty()) {
        throw new SkipprException(
            "Table "
                + name
                + " has no columns and no rows. The other tables of pipeline '"
                + name.pipeline()
                + "' are: "
                + others.stream().map(TableName::toString).collect(Collectors.joining(", "))
                + ".");
      }
      throw new SkipprException(
          "Table "
              + name
              + " has no columns and no rows yet. Run skipprd sync or skipprd discover for pipeline '"
              + name.pipeline()
              + "' first.");
    }
    return name;
  }

  @Override
  public List<String> fieldPaths() {
    return fieldPaths(pinned.values());
  }

  /** As {@link Query.Tables#fieldPaths} answers for these tables. */
  public static List<String> fieldPaths(Collection<PinnedTable> tables) {
    return tables.stream()
        .flatMap(table -> table.schema().fieldPaths().values().stream())
        .distinct()
        .toList();
  }

  @Override
  public boolean isTimestamp(String name) {
    return isTimestamp(pinned.values(), name);
  }

  /** As {@link Query.Tables#isTimestamp} answers for these tables. */
  public static boolean isTimestamp(Collection<PinnedTable> tables, String name) {
    List<ColumnType> types =
        tables.stream()
            .flatMap(table -> fields(table.schema().columns()))
            .filter(field -> field.name().equalsIgnoreCase(name))
            .map(Column::type)
            .toList();
    return !types.isEmpty()
        && Set.of(ColumnType.TIMESTAMP, ColumnType.TIMESTAMPTZ).containsAll(types);
  }

  /** The columns, and their fields at any depth. */
  public static Stream<Column> fields(List<Column> columns) {
    return columns.stream()
        .flatMap(column -> Stream.concat(Stream.of(column), fields(column.children())));
  }

  /** The stored spelling of a table's name. Throws if the pipeline has no such table. */
  public TableName name(String pipeline, String namespace) {
    Opened found = open(pipeline);
    Set<String> tables = new TreeSet<>(found.log().state().tableNames());
    tables.add(found.pipeline().rowTable());
    tables.add(found.pipeline().deadletterTable());
    // Whatever a name is turned into when it becomes a table, it is turned into here too.
    String wanted = TableNames.rows(namespace);
    if (!tables.contains(wanted)) {
      tables.addAll(found.pipeline().routes().tables(found.log().state()));
    }
    String own = found.pipeline().name();
    if (!tables.contains(wanted)) {
      // The default namespace is no choice where all rows go to others.
      if (tables.size() > 2
          && !found.log().state().tableNames().contains(found.pipeline().rowTable())) {
        tables.remove(found.pipeline().rowTable());
      }
      throw new SkipprException(
          "Table "
              + new TableName(own, namespace)
              + " not found. Pipeline '"
              + own
              + "' has: "
              + tables.stream()
                  .map(table -> new TableName(own, table).toString())
                  .collect(Collectors.joining(", "))
              + "."
              + Suggestion.of(wanted, tables));
    }
    return new TableName(own, wanted);
  }

  /** The pipeline's tables that have a schema or rows, except that of its deadletters. */
  public List<TableName> rowTables(String pipeline) {
    Opened found = open(pipeline);
    Set<String> tables = new TreeSet<>(found.pipeline().routes().tables(found.log().state()));
    // A table that is still to be adopted has no marker, and the log may not know it.
    TableName own = new TableName(found.pipeline().name(), found.pipeline().rowTable());
    if (tables.isEmpty() && pin(own).lake().isPresent()) {
      tables.add(own.namespace());
    }
    return tables.stream()
        .filter(table -> !table.equals(found.pipeline().deadletterTable()))
        .map(table -> new TableName(found.pipeline().name(), table))
        .toList();
  }

  /** Those of {@link #rowTables}, and then that of the deadletters. */
  public List<TableName> all(String pipeline) {
    Pipeline found = open(pipeline).pipeline();
    return Stream.concat(
            rowTables(pipeline).stream(),
            Stream.of(new TableName(found.name(), found.deadletterTable())))
        .toList();
  }

  /** The ids of the columns of the table's key, if it has one. */
  public List<Integer> key(TableName name) {
    return open(name.pipeline()).log().state().table(name.namespace()).key();
  }

  public PinnedTable pin(TableName name) {
    Opened found = open(name.pipeline());
    return pinned.computeIfAbsent(
        name, unused -> open(found.pipeline(), found.log(), name.namespace()));
  }

  private static PinnedTable open(Pipeline pipeline, Log log, String table) {
    PinnedTable pinned = PinnedTable.open(pipeline, log, table);
    TableSinks.hidingRows(pipeline, log.state(), table)
        .ifPresent(
            sink ->
                LOG.warn(
                    "SQL reads only Iceberg and the log, so this leaves out the rows that were delivered to {}.",
                    sink.describe(table)));
    return pinned;
  }

  /** What is committed to the table from now on. It outlives this, which may then pin no more. */
  public LogTail follow(TableName name) {
    return new LogTail(name, open(name.pipeline()).log(), pin(name).schema());
  }

  public Map<TableName, PinnedTable> pinned() {
    return Collections.unmodifiableMap(pinned);
  }

  /** Whether any of the tables has rows that are only in the log. */
  public boolean readsLog() {
    return pinned.values().stream().anyMatch(PinnedTable::readsLog);
  }

  @Override
  public void close() {
    pinned.values().forEach(PinnedTable::close);
  }

  private Opened open(String typed) {
    return opened.computeIfAbsent(
        pipelines.spelling(typed).orElse(typed),
        name -> {
          Pipeline pipeline = pipelines.get(name);
          return new Opened(pipeline, Log.open(pipeline.log()));
        });
  }
}
