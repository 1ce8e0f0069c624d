package dev.skipprflink.sql.catalog;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.sql.table.StatementTables;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds tables for the planner, which asks for each many times in one statement. An answer is kept
 * for a moment, and only while the log has the same columns for the table.
 */
final class TableLookups {
  /** How late a change that only the Iceberg table knows of may be seen. */
  private static final Duration KEPT = Duration.ofSeconds(2);

  private record Answer(Optional<PlannedTable> table, TableSchema logged, long atNanos) {}

  private final Pipelines pipelines;
  private final Map<String, Log> logs = new HashMap<>();
  private final Map<TableName, Answer> answers = new HashMap<>();

  TableLookups(Pipelines pipelines) {
    this.pipelines = pipelines;
  }

  List<String> names(String pipeline) {
    try (StatementTables tables = new StatementTables(pipelines)) {
      return tables.all(pipeline).stream().map(TableName::namespace).toList();
    }
  }

  synchronized Optional<PlannedTable> find(TableName name) {
    answers.values().removeIf(answer -> System.nanoTime() - answer.atNanos() > KEPT.toNanos());
    if (answers.isEmpty()) {
      logs.clear(); // A session may outlast a log that is removed and begun again.
    }
    Pipeline pipeline = pipelines.get(name.pipeline());
    Log log = logs.computeIfAbsent(name.pipeline(), unused -> Log.open(pipeline.log()));
    TableSchema logged = log.refresh().table(name.namespace()).schema();
    Answer answer = answers.get(name);
    if (answer == null || !answer.logged().equals(logged)) {
      Optional<PlannedTable> table =
          names(name.pipeline()).contains(name.namespace())
              ? Optional.of(PlannedTable.of(pipeline, log, name.namespace()))
              : Optional.empty();
      answer = new Answer(table, logged, System.nanoTime());
      answers.put(name, answer);
    }
    return answer.table();
  }
}
