package dev.skipprflink.job.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Management;
import dev.skipprflink.job.log.Migration;
import dev.skipprflink.job.schema.Schemas;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies batches of ALTER TABLE, also while a sync runs. One entry holds a batch's schemas and its
 * row of the journal, and is the moment at which it takes effect. The destination follows after.
 */
public final class TableAlterations {
  private static final Logger LOG = LoggerFactory.getLogger(TableAlterations.class);

  private final Pipeline pipeline;
  private final Log log;
  private final SinkSchemas sink;
  private BatchPlan plan;

  public TableAlterations(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.log = Managed.logOf(pipeline);
    this.sink = new SinkSchemas(pipeline, log);
  }

  /** Oldest first. */
  public List<Migration> journal() {
    return log.state().migrations();
  }

  /** False if it had taken effect before. Either way, the destination has then followed. */
  public boolean apply(Batch batch) {
    plan = null;
    boolean applied = new Management(log).alter(unused -> decide(batch));
    if (applied) {
      plan.notes().forEach(note -> LOG.warn("{}", note));
      if (log.state().isWriting()) {
        Managed.awaitJobs();
      }
    }
    finish();
    return applied;
  }

  /** Makes the destination follow all that the log has. */
  public void finish() {
    try {
      log.refresh();
      sink.follow();
    } catch (SkipprException e) {
      throw new SkipprException(
          "The change is saved, and queries see it, but the sink's table has not followed yet. The next sync, or this command run again, completes it. "
              + e.getMessage(),
          e);
    }
  }

  /**
   * Planning asks the destination, and reads the log on. So a plan serves until the schemas change.
   */
  private Optional<Change.Altered> decide(Batch batch) {
    while (true) {
      LogState state = log.state();
      boolean journalled = isJournalled(batch, state);
      if (batch.kind() == (journalled ? Batch.Kind.UP : Batch.Kind.DOWN)) {
        return Optional.empty();
      }
      if (plan != null && plan.basis().equals(state.schemas())) {
        break;
      }
      plan = new BatchPlan(pipeline, log, batch, journalled && batch.kind() == Batch.Kind.QUERY);
      // Once a column has another name, only a link can lead to its field.
      plan.toLink().forEach(sink::prepare);
    }
    if (batch.kind() == Batch.Kind.QUERY && plan.changed().equals(Schemas.NONE)) {
      return Optional.empty();
    }
    return Optional.of(
        new Change.Altered(
            plan.changed(),
            new Migration(batch.id(), batch.checksum(), plan.tables(), System.currentTimeMillis()),
            batch.kind() == Batch.Kind.DOWN));
  }

  private static boolean isJournalled(Batch batch, LogState state) {
    Optional<Migration> row =
        state.migrations().stream().filter(each -> each.id().equals(batch.id())).findFirst();
    row.ifPresent(found -> checkUnchanged(found, batch.checksum()));
    return row.isPresent();
  }

  /** Refuses a file that says something else than when it was applied. */
  public static void checkUnchanged(Migration applied, String checksum) {
    if (!applied.checksum().equals(checksum)) {
      throw new SkipprException(
          "The migration '"
              + applied.id()
              + "' was applied with other statements: its checksum was "
              + applied.checksum()
              + ", and is now "
              + checksum
              + ". Put the file back as it was, and write the change as a new one.");
    }
  }
}
