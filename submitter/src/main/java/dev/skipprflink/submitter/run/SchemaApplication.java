package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.SinkSchemas;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.rules.Limits;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.Declaration;
import dev.skipprflink.job.schema.SchemaEdit;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Saves the fields that a user declares for some namespaces. It needs no lock, so a sync may be
 * running.
 */
public final class SchemaApplication {
  private static final int MAX_NAME_BYTES = 200;
  private static final String OPS_NOTE =
      "These are the fields that the ops read. A column that comes out with another type than before goes to '<name>_<type>'.";

  private final Pipeline pipeline;
  private final Decoding decoding;
  private final String table;
  private final Log log;
  private final List<String> notes;

  private SchemaApplication(Pipeline pipeline, Log log, String table, List<String> notes) {
    this.pipeline = pipeline;
    this.decoding = pipeline.decoding();
    this.table = table;
    this.log = log;
    this.notes = notes;
  }

  /** One entry holds them all, so a refusal changes nothing. Returns the notes for the user. */
  public static List<String> apply(Pipeline pipeline, Map<String, List<Declaration>> tables) {
    tables.keySet().forEach(SchemaApplication::checkName);
    Log log = Log.open(pipeline.log());
    new SinkSchemas(pipeline, log).recall();
    List<String> notes = new ArrayList<>();
    log.evolveAll(
        saved -> {
          notes.clear();
          Schemas schemas = saved;
          for (Map.Entry<String, List<Declaration>> table : tables.entrySet()) {
            schemas =
                new SchemaApplication(pipeline, log, table.getKey(), notes)
                    .change(schemas, table.getValue());
          }
          return schemas;
        });
    return notes;
  }

  private static void checkName(String table) {
    if (TableNames.isDeadletters(table)) {
      throw new SkipprException(
          "'"
              + table
              + "' is a name for deadletters, whose columns are fixed. Name the namespace that the records were meant for.");
    } else if (table.isEmpty() || table.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new SkipprException("a namespace needs a name of 1 to " + MAX_NAME_BYTES + " bytes");
    }
  }

  private Schemas change(Schemas schemas, List<Declaration> fields) {
    Set<String> namespaces = decoding.namespaces(schemas);
    if (!namespaces.contains(table) && namespaces.size() >= Limits.MAX_NAMESPACES) {
      throw pastLimit(Limits.MAX_NAMESPACES + " namespaces");
    }
    boolean holdsRows = holdsRows();
    // No row is stored by the columns that ops read.
    SchemaEdit.Result result =
        SchemaEdit.apply(
            decoding.readSchema(schemas, table), fields, holdsRows && !decoding.hasOps());
    checkLimits(result.schema(), decoding.readSchema(schemas, table).lastId());
    if (!decoding.hasOps()) {
      checkKey(schemas.table(table), result.schema());
    }
    notes.addAll(result.notes());
    if (!namespaces.contains(table) && !table.equals(decoding.table())) {
      notes.add(
          "'"
              + table
              + "' is a new namespace. Records reach it only through namespace_fields; all others go to '"
              + decoding.table()
              + "'.");
    }
    Schemas changed = decoding.withReadSchemas(schemas, Map.of(table, result.schema()));
    if (!decoding.hasOps()) {
      return changed;
    } else if (holdsRows) {
      notes.add(OPS_NOTE);
      return changed;
    }
    // The next sync gives the table the columns that now come out.
    return changed.withTables(
        Map.of(table, new TableSchema(List.of(), schemas.table(table).lastId())));
  }

  /** A running sync may have rows that the log does not show yet, and a table outlives a reset. */
  private boolean holdsRows() {
    LogState state = log.state();
    return state.table(table).totalRows() > 0
        || !state.isOver(state.epoch().run())
        || pipeline.routes().of(table).flatMap(sink -> sink.schema(table)).isPresent();
  }

  /** A new column in a key's place would match no stored row, and so stop the pipeline. */
  private void checkKey(TableSchema before, TableSchema after) {
    for (int id : log.state().table(table).key()) {
      String name = before.fieldPaths().get(id);
      if (name != null && !name.equals(after.fieldPaths().get(id))) {
        throw new SkipprException(
            "'"
                + name
                + "' is part of the key of '"
                + table
                + "', so it cannot take another type. Keep its type, and cast it in queries.");
      }
    }
  }

  private static void checkLimits(TableSchema schema, int lastOldId) {
    if (Slot.root(schema).columns() > Limits.MAX_COLUMNS) {
      throw pastLimit(Limits.MAX_COLUMNS + " columns");
    } else if (depth(schema.columns()) > Limits.MAX_DEPTH) {
      throw pastLimit(Limits.MAX_DEPTH + " levels of nesting");
    } else if (schema.fieldPaths().entrySet().stream()
        .anyMatch(
            path ->
                path.getKey() > lastOldId && path.getValue().length() > Limits.MAX_PATH_LENGTH)) {
      throw pastLimit(Limits.MAX_PATH_LENGTH + " characters in a field's path");
    }
  }

  private static int depth(List<Column> columns) {
    return columns.stream().mapToInt(column -> 1 + depth(column.children())).max().orElse(0);
  }

  private static SkipprException pastLimit(String limit) {
    return new SkipprException("the schema would pass the limit of " + limit);
  }
}
