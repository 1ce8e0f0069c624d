package dev.skipprflink.job.ddl;

import dev.skipprflink.config.Nearest;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.TableNames;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;

/** What all statements that manage a pipeline begin or end with. */
public final class Managed {
  private Managed() {}

  /** Refuses a pipeline that has saved nothing. */
  public static Log logOf(Pipeline pipeline) {
    Log log = Log.open(pipeline.log());
    if (log.state().isBlank()) {
      throw notFound(pipeline);
    }
    return log;
  }

  public static SkipprException notFound(Pipeline pipeline) {
    return new SkipprException(
        "Pipeline '"
            + pipeline.name()
            + "' not found: it has no saved schema yet. Run skipprd sync or skipprd discover first.");
  }

  /** The stored spelling of a namespace, which must be one of these. */
  static String table(Pipeline pipeline, String typed, Collection<String> tables) {
    String table = TableNames.rows(typed);
    if (tables.isEmpty()) {
      throw notFound(pipeline);
    } else if (!tables.contains(table)) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' has no saved schema for the namespace '"
              + typed
              + "'. "
              + Nearest.to(table, tables)
                  .map(near -> "Did you mean '" + near + "'?")
                  .orElse("SHOW TABLES lists its namespaces."));
    }
    return table;
  }

  /** Returns once a running job can no longer start on anything with an older state of the log. */
  static void awaitJobs() {
    long end = System.nanoTime() + Decoder.SCHEMA_LEASE.toNanos();
    while (end - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}
