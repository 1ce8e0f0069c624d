package dev.skipprflink.job.connector;

import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.schema.TableNames;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Which destination, if any, each of a pipeline's tables is delivered to. */
public final class Routes implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String pipeline;
  private final Destination rows;
  private final Destination deadletters;

  public Routes(String pipeline, Optional<Destination> rows, Optional<Destination> deadletters) {
    this.pipeline = pipeline;
    this.rows = rows.orElse(null);
    this.deadletters = deadletters.orElse(null);
  }

  public String pipeline() {
    return pipeline;
  }

  /** With none, the log is the table's only home. */
  public Optional<Destination> of(String table) {
    return Optional.ofNullable(table.equals(TableNames.deadletters(pipeline)) ? deadletters : rows);
  }

  /** The same, for a table that is known to have one. */
  public Destination sinkOf(String table) {
    return of(table).orElseThrow();
  }

  public boolean isEmpty() {
    return rows == null && deadletters == null;
  }

  /** The tables that the log or a destination knows, sorted. */
  public Set<String> tables(LogState state) {
    Set<String> tables = new TreeSet<>(state.tableNames());
    for (Destination destination : new Destination[] {rows, deadletters}) {
      if (destination != null) {
        tables.addAll(
            destination.markedTables(
                table -> !tables.contains(table) && of(table).equals(Optional.of(destination))));
      }
    }
    return tables;
  }
}
