package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.connector.iceberg.keyed.TableKey;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.Query;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.table.PinnedTable;
import dev.skipprflink.sql.table.StatementTables;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.arrow.flight.CallStatus;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** The tables of one call, by their Iceberg names. Each is pinned once. */
final class LakeTables implements Query.Tables, AutoCloseable {
  private final ServedLake lake;
  private final LakeNames names;
  private final Map<List<String>, TableName> resolved = new HashMap<>();
  private final Map<TableName, PinnedTable> pinned = new LinkedHashMap<>();

  LakeTables(ServedLake lake, boolean live) {
    this.lake = lake;
    this.names = new LakeNames(lake, live);
  }

  LakeNames names() {
    return names;
  }

  @Override
  public TableName resolve(List<String> typed) {
    return resolved.computeIfAbsent(
        typed,
        unused -> {
          TableIdentifier table = names.table(typed);
          pinned.computeIfAbsent(name(table), absent -> open(table));
          return name(table);
        });
  }

  @Override
  public List<String> fieldPaths() {
    return StatementTables.fieldPaths(pinned.values());
  }

  @Override
  public boolean isTimestamp(String name) {
    return StatementTables.isTimestamp(pinned.values(), name);
  }

  /** Pins the query's tables. A client sees no warning, so no column is left out in silence. */
  FlinkQuery translate(Query typed) {
    FlinkQuery query = typed.translate(this);
    pinned.forEach(
        (name, table) -> {
          if (table.incompleteColumns().stream().anyMatch(query.usedColumns()::mayRead)) {
            throw Statuses.of(
                CallStatus.UNIMPLEMENTED,
                "The types of these columns of "
                    + name
                    + " are not supported yet: "
                    + table.incompleteColumns().stream()
                        .map(column -> withType(column, table))
                        .collect(Collectors.joining(", "))
                    + ". Name the other columns, in place of *.");
          }
        });
    return query;
  }

  Map<TableName, PinnedTable> pinned() {
    return Collections.unmodifiableMap(pinned);
  }

  /** The columns that a query can read. */
  List<Column> columns(TableIdentifier name) {
    try (PinnedTable table = open(name)) {
      return table.schema().columns().stream()
          .filter(column -> !table.incompleteColumns().contains(column.name()))
          .toList();
    }
  }

  /** The columns of the key that a pipeline keeps the table by, or else its identifier fields. */
  List<String> key(TableIdentifier name) {
    try (PinnedTable table = open(name)) {
      Map<Integer, String> columns = table.schema().fieldPaths();
      List<String> logged =
          names.writers(name).stream()
              .flatMap(writer -> writer.log().state().table(name.name()).key().stream())
              .filter(columns::containsKey)
              .map(columns::get)
              .toList();
      return logged.isEmpty() && table.lake().isPresent()
          ? key(table.lake().get().table())
          : logged;
    }
  }

  @Override
  public void close() {
    pinned.values().forEach(PinnedTable::close);
  }

  private PinnedTable open(TableIdentifier table) {
    List<LakeNames.Writer> writers = names.writers(table);
    if (writers.size() > 1) {
      throw Statuses.of(
          CallStatus.UNIMPLEMENTED,
          "Several pipelines fill "
              + name(table)
              + " ("
              + writers.stream()
                  .map(writer -> writer.pipeline().name())
                  .collect(Collectors.joining(", "))
              + "), and to add more than one log to a table is not supported yet. Serve without --live.");
    }
    String description = name(table).toString();
    return Statuses.reading(
        "read " + description,
        () ->
            writers.isEmpty()
                ? PinnedTable.ofLake(lake.load(table), description)
                : PinnedTable.open(writers.get(0).pipeline(), writers.get(0).log(), table.name()));
  }

  private static List<String> key(Table table) {
    Schema schema = table.schema();
    List<String> kept = TableKey.of(table).stream().map(Types.NestedField::name).toList();
    return kept.isEmpty()
        ? schema.identifierFieldIds().stream().sorted().map(schema::findColumnName).toList()
        : kept;
  }

  private static TableName name(TableIdentifier table) {
    return new TableName(table.namespace().toString(), table.name());
  }

  private static String withType(String column, PinnedTable table) {
    return TableName.typed(column)
        + table
            .lake()
            .map(stored -> stored.table().schema().asStruct().field(column))
            .map(field -> " (" + field.type() + ")")
            .orElse("");
  }
}
