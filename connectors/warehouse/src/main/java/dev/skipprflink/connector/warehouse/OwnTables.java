package dev.skipprflink.connector.warehouse;

import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.List;

/**
 * What the sink's own tables share. Each row begins with the pipeline and table that it is about.
 */
final class OwnTables {
  /** Its parameters are those of {@link #owner}. */
  static final String OWNER = "workspace = ? AND pipeline = ? AND name = ?";

  private OwnTables() {}

  static Object[] owner(Target target) {
    return new Object[] {target.pipeline().workspace(), target.pipeline().name(), target.table()};
  }

  /**
   * Asks for no privilege if it is there. {@code texts} and {@code numbers} are names of further
   * columns, with spaces between.
   */
  static void create(Dialect dialect, Session session, String name, String texts, String numbers) {
    if (session.describe(name).isEmpty()) {
      session.makePlace();
      session.run(
          Sql.of(
              "CREATE TABLE IF NOT EXISTS "
                  + session.qualified(name)
                  + " ("
                  + declared(dialect, "workspace pipeline name " + texts, ColumnType.STRING)
                  + ", "
                  + declared(dialect, numbers, ColumnType.LONG)
                  + ")"));
    }
  }

  /** The names of the pipeline's tables that this one has rows about. */
  static List<String> tablesIn(String name, PipelineId pipeline, Session session) {
    Sql query =
        Sql.of(
            "SELECT DISTINCT name FROM "
                + session.qualified(name)
                + " WHERE workspace = ? AND pipeline = ?",
            pipeline.workspace(),
            pipeline.name());
    return rowsIfAny(session, query).stream().map(row -> row.get(0)).toList();
  }

  /** No rows, if the sink has not made that table yet. */
  static List<List<String>> rowsIfAny(Session session, Sql query) {
    try {
      return session.rows(query);
    } catch (MissingException e) {
      return List.of();
    }
  }

  private static String declared(Dialect dialect, String names, ColumnType type) {
    String spelt = dialect.typeOf(Column.of(0, "", type));
    return Sql.listed(List.of(names.split(" ", -1)), name -> name + " " + spelt);
  }
}
