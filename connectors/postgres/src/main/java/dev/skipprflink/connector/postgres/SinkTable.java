package dev.skipprflink.connector.postgres;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, creates and changes one table, within a transaction. */
final class SinkTable {
  private static final Logger LOG = LoggerFactory.getLogger(SinkTable.class);

  private final SinkPlace place;
  private final Connection connection;
  private final SinkLedger ledger;
  private final String table;
  private final Map<Integer, String> names = new TreeMap<>();
  private final Map<String, String> types = new HashMap<>();
  private String relation;

  SinkTable(SinkPlace place, Connection connection, String table) {
    this.place = place;
    this.connection = connection;
    this.ledger = new SinkLedger(place, connection);
    this.table = table;
    this.relation = place.qualified(SinkNames.table(table));
  }

  /** Refuses a table whose rows no pipeline delivered, unless the sink adopts those. */
  Optional<Marker> marker() throws SQLException {
    Optional<SinkLedger.Row> row = ledger.find(table).filter(found -> found.relation().isPresent());
    if (row.isEmpty()) {
      hasRowsOfOthers();
    }
    return row.flatMap(SinkLedger.Row::marker);
  }

  void prepare(TableSchema schema) throws SQLException {
    ledger.create();
    place.lock(connection, table);
    Optional<SinkLedger.Row> row = ledger.find(table);
    Optional<SinkLedger.Layout> before =
        row.filter(found -> found.relation().isPresent()).map(SinkLedger.Row::layout);
    boolean isShared = before.isPresent() ? before.get().isShared() : hasRowsOfOthers();
    if (before.isPresent()) {
      relation = row.orElseThrow().relation().orElseThrow();
    } else if (isShared) {
      LOG.warn(
          "Pipeline '{}' adds its rows to those that {} has already.",
          place.pipeline().name(),
          place.describe(table));
    } else if (!place.has(connection, SinkNames.table(table))) {
      Sql.run(connection, "CREATE TABLE " + relation + " ()");
    }
    TableSchema stored = before.map(SinkLedger.Layout::schema).orElse(TableSchema.EMPTY);
    TableSchema wanted = newer(stored, schema);
    readColumns();
    before.ifPresent(layout -> keepLinks(layout, wanted));
    follow(stored, wanted);
    checkNothingElseIsRequired();
    SinkLedger.Layout layout = new SinkLedger.Layout(wanted, names, isShared);
    if (!before.equals(Optional.of(layout))) {
      SinkLedger.Standing standing =
          row.map(SinkLedger.Row::standing).orElse(new SinkLedger.Standing(null, 0, 0));
      ledger.put(table, relation, layout, before.isPresent() ? standing : standing.afresh());
    }
  }

  private boolean hasRowsOfOthers() throws SQLException {
    if (!place.has(connection, SinkNames.table(table))
        || !Sql.holds(connection, "SELECT EXISTS (SELECT FROM " + relation + ")")) {
      return false;
    }
    if (!place.adopts() && !ledger.hasOthers(relation)) {
      throw new SkipprException(
          "Cannot deliver to "
              + place.describe(table)
              + ": it has rows that no pipeline delivered. To add to them, give the sink adopt: true. Or else choose another schema.");
    }
    return true;
  }

  /**
   * A delivery may hold a schema from before an ALTER TABLE. That undoes nothing, and adds what is
   * new in it.
   */
  private static TableSchema newer(TableSchema stored, TableSchema given) {
    if (given.revision() >= stored.revision()) {
      return given;
    }
    Stream<Column> added = given.columns().stream().filter(column -> column.id() > stored.lastId());
    return stored.with(
        Stream.concat(stored.columns().stream(), added).toList(),
        Math.max(stored.lastId(), given.lastId()));
  }

  private void readColumns() throws SQLException {
    Sql.rows(
        connection,
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped",
        row -> types.put(row.getString(1), row.getString(2)),
        relation);
  }

  /**
   * Another history of the log may have given an id to another field, and a user may have dropped a
   * column.
   */
  private void keepLinks(SinkLedger.Layout layout, TableSchema wanted) {
    names.putAll(layout.names());
    names.values().retainAll(types.keySet());
    Map<Integer, Column> stored = byId(layout.schema());
    for (Column column : wanted.columns()) {
      if (stored.containsKey(column.id())
          && !stored.get(column.id()).source().equals(column.source())) {
        names.clear();
      }
    }
  }

  private void follow(TableSchema stored, TableSchema wanted) throws SQLException {
    Map<Integer, Column> before = byId(stored);
    for (Column column : stored.columns()) {
      if (wanted.alterations().hasRemoved(column) && names.containsKey(column.id())) {
        String name = names.remove(column.id());
        types.remove(name);
        alter("DROP COLUMN " + Sql.quote(name));
      }
    }
    List<Column> renamed =
        wanted.columns().stream()
            .filter(
                column ->
                    names.containsKey(column.id())
                        && before.containsKey(column.id())
                        && !before.get(column.id()).name().equals(column.name()))
            .toList();
    // In two steps, since columns may swap their names.
    for (Column column : renamed) {
      rename(column, SinkNames.column(SinkNames.OWN + column.id(), types::containsKey));
    }
    for (Column column : renamed) {
      rename(column, SinkNames.column(column.name(), types::containsKey));
    }
    Set<String> linked = new HashSet<>(names.values());
    List<String> changes = new ArrayList<>();
    for (Column column : wanted.columns()) {
      String name =
          names.computeIfAbsent(
              column.id(), id -> SinkNames.column(column.name(), linked::contains));
      linked.add(name);
      change(column, before.get(column.id()), name).ifPresent(changes::add);
    }
    if (!changes.isEmpty()) {
      alter(String.join(", ", changes));
    }
  }

  /**
   * {@code earlier} is the column as it was last prepared, or null. A type that a user chose is
   * left as it is.
   */
  private Optional<String> change(Column column, Column earlier, String name) {
    String type = types.get(name);
    if (type == null) {
      return Optional.of("ADD COLUMN " + Sql.quote(name) + " " + SinkTypes.of(column));
    } else if (earlier != null
        && type.equals(SinkTypes.of(earlier))
        && earlier.type().promotesTo(column.type())) {
      return Optional.of("ALTER COLUMN " + Sql.quote(name) + " TYPE " + SinkTypes.of(column));
    } else if (!SinkTypes.takes(type, column)) {
      throw new SkipprException(
          "Cannot deliver to "
              + place.describe(table)
              + ": its column '"
              + name
              + "' is "
              + type
              + ", and the rows have "
              + SinkTypes.of(column)
              + ". Change that column's type, or rename it. The rows wait in the log.");
    }
    return Optional.empty();
  }

  /** Or else every row would be refused. */
  private void checkNothingElseIsRequired() throws SQLException {
    List<String> required =
        Sql.texts(
            connection,
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attnotnull AND NOT atthasdef AND attidentity = '' AND attname <> ALL (?)",
            relation,
            names.values());
    if (!required.isEmpty()) {
      throw new SkipprException(
          "Cannot deliver to "
              + place.describe(table)
              + ": its column '"
              + required.get(0)
              + "' is NOT NULL, and the rows have no such field. Give it a default, or drop NOT NULL. The rows wait in the log.");
    }
  }

  private void rename(Column column, String name) throws SQLException {
    String old = names.put(column.id(), name);
    types.put(name, types.remove(old));
    alter("RENAME COLUMN " + Sql.quote(old) + " TO " + Sql.quote(name));
  }

  private void alter(String change) throws SQLException {
    place.lockOutReaders(connection, relation);
    Sql.run(connection, "ALTER TABLE " + relation + " " + change);
  }

  private static Map<Integer, Column> byId(TableSchema schema) {
    return schema.columns().stream().collect(Collectors.toMap(Column::id, column -> column));
  }
}
