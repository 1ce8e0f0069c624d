package dev.skipprflink.job.ddl;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Brings a log and its destination's tables back in step after ALTER TABLE or a DROP. */
public record SinkSchemas(Pipeline pipeline, Log log) {
  /** For a commit that loses to a running delivery's. */
  private static final Duration RETRY_FOR = Duration.ofSeconds(10);

  private static final int MAX_TRIES = 20;

  /** Makes each table follow what the log says, which a crash may have left undone. */
  public void follow() {
    List<String> altered = tables(schema -> schema.revision() > 0 && !schema.wasForgotten());
    Parallel.forEach(
        altered,
        table -> {
          TableSchema ours = log.schema(table);
          if (stored(table).filter(theirs -> theirs.revision() < ours.revision()).isPresent()) {
            prepare(table, ours);
          }
        });
  }

  /**
   * A table that outlived its saved schema keeps its columns, whose types cannot change. So the new
   * schema starts from those, and from what ALTER TABLE made of them.
   */
  public void recall() {
    Parallel.map(tables(TableSchema::wasForgotten), this::stored)
        .forEach(
            (table, stored) ->
                stored.ifPresent(
                    theirs ->
                        log.evolve(
                            table, ours -> ours.wasForgotten() ? recalled(ours, theirs) : ours)));
  }

  /** Whether a table with rows waits for {@link #recall}, without which they would not be found. */
  public boolean mustRecall() {
    return tables(TableSchema::wasForgotten).stream()
        .anyMatch(table -> log.state().table(table).totalRows() > 0);
  }

  /** The columns that the pipeline last gave the table, if the destination has it. */
  Optional<TableSchema> stored(String table) {
    return pipeline.routes().of(table).flatMap(sink -> sink.schema(table));
  }

  void prepare(String table, TableSchema schema) {
    Destination sink = pipeline.routes().sinkOf(table);
    long start = System.nanoTime();
    for (int tries = 1; ; tries++) {
      try {
        sink.prepare(table, schema);
        return;
      } catch (TransientException e) {
        if (tries == MAX_TRIES || System.nanoTime() - start > RETRY_FOR.toNanos()) {
          throw e;
        }
      }
    }
  }

  private static TableSchema recalled(TableSchema forgotten, TableSchema theirs) {
    return theirs.with(theirs.columns(), Math.max(forgotten.lastId(), theirs.lastId()));
  }

  private List<String> tables(Predicate<TableSchema> wanted) {
    return log.schemas().tables().keySet().stream()
        .filter(table -> !TableNames.isDeadletters(table) && wanted.test(log.schema(table)))
        .toList();
  }
}
