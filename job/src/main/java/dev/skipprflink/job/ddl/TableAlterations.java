package dev.skipprflink.job.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Management;
import dev.skipprflink.job.schema.Schemas;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies batches of ALTER TABLE, also while a sync runs. One entry holds a batch's schemas and its
 * row of the journal, and is the moment at which it takes effect. The destination follows after.
 */
public final class TableAlterations {
  private static final Logger LOG = LoggerFactory.getLogger(TableAlterations.class);

  /** What became of a batch. */
  public enum Outcome {
    ALTERED,
    ALREADY_APPLIED,
    /** It is accepted, but the table is not as it asks. A warning says why. */
    UNCHANGED
  }

  private final Pipeline pipeline;
  private final Log log;
  private final SinkSchemas sink;
  private BatchPlan plan;

  public TableAlterations(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.log = Managed.logOf(pipeline);
    this.sink = new SinkSchemas(pipeline, log);
  }

  public MigrationJournal journal() {
    return new MigrationJournal(log.schemas());
  }

  /** Whatever the outcome, the destination has then followed. */
  public Outcome apply(Batch batch) {
    plan = null;
    boolean applied = new Management(log).alter(unused -> decide(batch));
    plan.notes().forEach(note -> LOG.warn("{}", note));
    if (applied && log.state().isWriting()) {
      Managed.awaitJobs();
    }
    finish();
    if (applied) {
      return Outcome.ALTERED;
    }
    return plan.keptAZone() ? Outcome.UNCHANGED : Outcome.ALREADY_APPLIED;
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
    while (plan == null || !plan.basis().equals(log.schemas())) {
      plan = new BatchPlan(pipeline, log, batch);
      // Once a column has another name, only a link can lead to its field.
      plan.toLink().forEach(sink::prepare);
    }
    return Optional.of(plan.changed())
        .filter(changed -> !changed.equals(Schemas.NONE))
        .map(Change.Altered::new);
  }
}
