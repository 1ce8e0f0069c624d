package dev.skipprflink.connector.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.connector.warehouse.Reshaping.Move;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.Marker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The sink's own table of what each pipeline has made of each table, and how far it is. Nothing is
 * locked while a row is read. Instead each write demands the version that was read.
 */
record Progress(Target target, Session session) {
  /**
   * One pipeline's row for the table.
   *
   * @param version zero before the first write, and then about the time of the last, in
   *     milliseconds
   * @param created of the table that it speaks of. Absent if a user has vouched for the present
   *     one.
   * @param layout absent before the first write
   * @param moves what is yet to be done, for the table to have that layout
   */
  record Row(
      long version,
      Optional<Long> created,
      Optional<Layout> layout,
      List<Move> moves,
      Standing standing) {
    static final Row BLANK =
        new Row(0, Optional.empty(), Optional.empty(), List.of(), Standing.NONE);

    boolean speaksOf(TableFacts table) {
      return layout.isPresent() && created.orElse(table.created()) == table.created();
    }
  }

  /** The table, and what the pipelines have noted of it. */
  record State(Optional<TableFacts> facts, Row row, List<Row> others) {
    /** Absent if the table was never prepared, or has been dropped since. */
    Optional<Layout> layout() {
      return facts.filter(row::speaksOf).flatMap(unused -> row.layout());
    }

    Optional<Marker> marker() {
      return layout().map(unused -> row.standing().marker());
    }

    boolean hasOthers() {
      return facts.isPresent() && others.stream().anyMatch(other -> other.speaksOf(facts.get()));
    }

    /** Whether one of ours has that name in the table. */
    Optional<TableColumn> column(int id) {
      return layout().map(layout -> layout.names().get(id)).map(facts.orElseThrow().columns()::get);
    }
  }

  /** The names of the pipeline's tables that may have a marker. */
  static List<String> tables(Dialect dialect, PipelineId pipeline, Session session) {
    List<String> tables = new ArrayList<>();
    for (int shard = 0; shard < dialect.progressTables(); shard++) {
      tables.addAll(OwnTables.tablesIn(name(dialect, shard), pipeline, session));
    }
    return tables;
  }

  /** The rows are read first, so the table is at least as far as they say. */
  State read() {
    Map<PipelineId, Row> rows = rows("");
    return state(session.describe(target.name()), rows);
  }

  State readAsOf(long millis, Optional<TableFacts> facts) {
    return state(facts, rows(target.dialect().asOf(millis)));
  }

  /** Throws if somebody has written since the row was read. */
  void checkCurrent(Row row) {
    if (rows("").getOrDefault(target.pipeline(), Row.BLANK).version() != row.version()) {
      throw target.changedMeanwhile();
    }
  }

  /** Returns the row as it is now. Throws if somebody has written since {@code old} was read. */
  Row save(Row old, TableFacts facts, Layout layout, List<Move> moves, Standing standing) {
    Row row =
        new Row(after(old), Optional.of(facts.created()), Optional.of(layout), moves, standing);
    Sql update =
        whereStill(
            old,
            set(row.version(), facts, standing)
                .then(", layout = ?, moves = ?", stored(layout), stored(moves)));
    if (old.version() == 0) {
      // No service enforces a key, so two may add a blank row. Only the first to fill it wins.
      OwnTables.create(
          target.dialect(), session, name(), "layout moves standing", "version created");
      session.run(
          Sql.of(
              "INSERT INTO "
                  + table()
                  + " (workspace, pipeline, name, version) VALUES (?, ?, ?, 0)",
              OwnTables.owner(target)));
      update =
          update.then(
              " AND (SELECT MAX(version) FROM " + table() + " WHERE " + OwnTables.OWNER + ") = 0",
              OwnTables.owner(target));
    }
    if (!session.transact(table(), List.of(update))) {
      throw target.changedMeanwhile();
    }
    return row;
  }

  /**
   * Commits the statements and the standing together, unless somebody has written since the state
   * was read, or one of the conditions is false.
   */
  boolean advance(State state, List<Sql> statements, List<String> conditions, Standing standing) {
    Sql update =
        whereStill(state.row(), set(after(state.row()), state.facts().orElseThrow(), standing));
    for (String condition : conditions) {
      update = update.then(" AND " + condition);
    }
    return session.transact(
        table(), Stream.concat(statements.stream(), Stream.of(update)).toList());
  }

  private Sql set(long version, TableFacts facts, Standing standing) {
    return Sql.of(
        "UPDATE " + table() + " SET version = ?, created = ?, standing = ?",
        version,
        facts.created(),
        stored(standing));
  }

  private Sql whereStill(Row old, Sql update) {
    return update
        .then(" WHERE " + OwnTables.OWNER, OwnTables.owner(target))
        .then(" AND version = ?", old.version());
  }

  private State state(Optional<TableFacts> facts, Map<PipelineId, Row> rows) {
    Row own = Objects.requireNonNullElse(rows.remove(target.pipeline()), Row.BLANK);
    return new State(facts, own, List.copyOf(rows.values()));
  }

  private Map<PipelineId, Row> rows(String asOf) {
    Sql query =
        Sql.of(
            "SELECT workspace, pipeline, version, created, layout, moves, standing FROM "
                + table()
                + asOf
                + " WHERE name = ? AND version > 0",
            target.table());
    String what =
        "the row for " + target.table() + " in " + name() + " of " + target.warehouse().describe();
    Map<PipelineId, Row> rows = new HashMap<>();
    for (List<String> row :
        asOf.isEmpty() ? OwnTables.rowsIfAny(session, query) : session.rows(query)) {
      rows.put(
          new PipelineId(row.get(0), row.get(1)),
          new Row(
              Long.parseLong(row.get(2)),
              Optional.ofNullable(row.get(3)).map(Long::valueOf),
              Optional.of(parsed(row.get(4), Layout.class, what)),
              List.of(parsed(row.get(5), Move[].class, what)),
              parsed(row.get(6), Standing.class, what)));
    }
    return rows;
  }

  /** All pipelines of a table have their rows in the same one. */
  private String name() {
    Dialect dialect = target.dialect();
    return name(dialect, Math.floorMod(target.table().hashCode(), dialect.progressTables()));
  }

  private String table() {
    return session.qualified(name());
  }

  private static String name(Dialect dialect, int shard) {
    return dialect.naming().own(dialect.progressTables() == 1 ? "progress" : "progress_" + shard);
  }

  private static long after(Row row) {
    return Math.max(row.version() + 1, System.currentTimeMillis());
  }

  static String stored(Object document) {
    return new String(StoredJson.write(document), UTF_8);
  }

  static <T> T parsed(String document, Class<T> type, String what) {
    return StoredJson.read(Objects.requireNonNullElse(document, "").getBytes(UTF_8), type, what);
  }
}
