package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.TableSource;
import java.math.BigDecimal;
import java.util.Locale;

/** Judges a run by the share of its records that became deadletters. */
final class DeadletterRatio {
  /** A run that never ends is not stopped for its first few records. */
  private static final int ENOUGH_RECORDS = 1000;

  private final Pipeline pipeline;

  DeadletterRatio(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /**
   * Whether a run that would go on for ever should stop now. Only a limit that was set does that.
   */
  boolean shouldStop(Events.Progress sofar) {
    return pipeline.maxDeadletterRatio() != null
        && sofar.recordsRead() >= ENOUGH_RECORDS
        && isPast(sofar);
  }

  /** Fails a run that has ended. {@code hasRefusals}: whether the sink has refused any rows. */
  void check(Events.Progress totals, boolean hasRefusals) {
    if (!isPast(totals)) {
      return;
    }
    String verdict =
        pipeline.maxDeadletterRatio() == null
            ? "That is all of them"
            : "That is past max_deadletter_ratio "
                + BigDecimal.valueOf(pipeline.maxDeadletterRatio()).toPlainString();
    throw new SkipprException(
        String.format(
            Locale.ROOT,
            "%,d of %,d records of pipeline '%s' became deadletters. %s, so the run has failed; %s, and nothing is lost. See why with 'skipprd deadletters list', mend the cause, and run 'skipprd %s'.%s",
            totals.deadletters(),
            totals.recordsRead(),
            pipeline.name(),
            verdict,
            goodRows(totals),
            pipeline.source() instanceof TableSource
                ? "resync --table <table>"
                : "deadletters replay",
            hasRefusals
                ? " Replay leaves out the rows that the sink refused: send those again, from their record."
                : ""));
  }

  /** A job that judges itself does so before delivery has caught up. */
  private static String goodRows(Events.Progress totals) {
    return totals.rowsWritten() < totals.rowsRead()
        ? String.format(Locale.ROOT, "%,d rows are in the log for the sink", totals.rowsRead())
        : String.format(Locale.ROOT, "%,d rows landed", totals.rowsWritten());
  }

  private boolean isPast(Events.Progress totals) {
    Double limit = pipeline.maxDeadletterRatio();
    return totals.deadletters() > 0
        && (limit == null
            ? totals.deadletters() == totals.recordsRead()
            : totals.deadletters() / (double) totals.recordsRead() > limit);
  }
}
