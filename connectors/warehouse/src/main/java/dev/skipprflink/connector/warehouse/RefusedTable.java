package dev.skipprflink.connector.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.PipelineId;
import dev.skipprflink.job.connector.Refusal;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * The sink's own table of the rows that were refused, until the log has them. A record is kept in
 * pieces, since its size may be why it was refused.
 */
record RefusedTable(Target target, Session session) {
  /** The columns of a stage of refusals. They count from one within it. */
  static final List<Column> STAGED =
      List.of(
          Column.of(1, "refusal", ColumnType.LONG),
          Column.of(2, "piece", ColumnType.LONG),
          Column.of(3, "content", ColumnType.STRING),
          Column.of(4, "reason", ColumnType.STRING));

  private static final int PIECE_BYTES = 1 << 20;
  private static final int MAX_REFUSALS = 10_000;
  private static final int MAX_CHARACTERS = 16 << 20;

  static List<String> tables(Dialect dialect, PipelineId pipeline, Session session) {
    return OwnTables.tablesIn(name(dialect), pipeline, session);
  }

  /** As {@link #STAGED} says. The caller closes it. */
  static VectorSchemaRoot batchOf(List<Refusal> refusals) {
    VectorSchemaRoot batch =
        VectorSchemaRoot.create(
            ArrowSchemas.toArrow(new TableSchema(STAGED, 0)), RowBatch.ALLOCATOR);
    int row = 0;
    for (Refusal refusal : refusals) {
      String rest = refusal.record();
      for (int piece = 0; !rest.isEmpty(); piece++, row++) {
        String content =
            Naming.start(rest.substring(0, Math.min(rest.length(), PIECE_BYTES + 1)), PIECE_BYTES);
        rest = rest.substring(content.length());
        ((BigIntVector) batch.getVector(0)).setSafe(row, refusal.number());
        ((BigIntVector) batch.getVector(1)).setSafe(row, piece);
        ((VarCharVector) batch.getVector(2)).setSafe(row, content.getBytes(UTF_8));
        ((VarCharVector) batch.getVector(3)).setSafe(row, refusal.reason().getBytes(UTF_8));
      }
    }
    batch.setRowCount(row);
    return batch;
  }

  void create() {
    OwnTables.create(
        target.dialect(), session, name(target.dialect()), "content reason", "refusal piece");
  }

  /** Adds a stage's refusals, numbered from after {@code before}. */
  Sql insert(String stage, long before) {
    return Sql.of(
        "INSERT INTO "
            + table()
            + " (workspace, pipeline, name, "
            + Sql.listed(STAGED, Column::name)
            + ") SELECT ?, ?, ?, "
            + before
            + " + "
            + Sql.listed(STAGED, column -> Stage.nameOf(column.id()))
            + " FROM "
            + stage
            + " AS s",
        OwnTables.owner(target));
  }

  List<Refusal> oldest() {
    String through = null;
    long characters = 0;
    for (List<String> size :
        OwnTables.rowsIfAny(
            session,
            ofTheTable("SELECT refusal, SUM(LENGTH(content))")
                .then(" GROUP BY refusal ORDER BY refusal LIMIT " + MAX_REFUSALS))) {
      if (characters < MAX_CHARACTERS) {
        through = size.get(0);
        characters += Long.parseLong(size.get(1));
      }
    }
    if (through == null) {
      return List.of();
    }
    return session
        .rows(
            ofTheTable("SELECT refusal, content, reason")
                .then(" AND refusal <= ? ORDER BY refusal, piece", Long.valueOf(through)))
        .stream()
        .collect(
            Collectors.groupingBy(
                row -> Long.valueOf(row.get(0)), TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            pieces ->
                new Refusal(
                    pieces.getKey(),
                    pieces.getValue().stream().map(row -> row.get(1)).collect(Collectors.joining()),
                    pieces.getValue().get(0).get(2)))
        .toList();
  }

  void forget(long through) {
    session.run(ofTheTable("DELETE").then(" AND refusal <= ?", through));
  }

  private Sql ofTheTable(String start) {
    return Sql.of(
        start + " FROM " + table() + " WHERE " + OwnTables.OWNER, OwnTables.owner(target));
  }

  private String table() {
    return session.qualified(name(target.dialect()));
  }

  private static String name(Dialect dialect) {
    return dialect.naming().own("refused");
  }
}
