package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.io.Announcements;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Run;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** What DISABLE PIPELINE means for a sync. */
record Pauses(Pipeline pipeline, Log log) {
  private static final Duration POLL = Duration.ofMillis(200);

  /** Whether to skip the pipeline, which it then says. */
  boolean skips() {
    boolean disabled = log.state().isDisabled();
    if (disabled) {
      Announcements.tell("Pipeline '" + pipeline.name() + "' disabled, skipping.");
    }
    return disabled;
  }

  /** For an ingest that has failed. Input that cannot be read again makes it a failure still. */
  boolean explainsFailure(Run run) {
    try {
      LogState state = log.refresh();
      return (state.isDisabled() || (state.wasPaused() && state.isSuperseded(run)))
          && pipeline.source().unrepeatableInput().isEmpty();
    } catch (SkipprException unreadable) {
      return false;
    }
  }

  /** Returns once the pipeline is enabled, or the run is to stop. */
  void await(BooleanSupplier stopRequested) {
    if (!log.refresh().isDisabled()) {
      return;
    }
    Announcements.tell("Pipeline '" + pipeline.name() + "' waits for ENABLE PIPELINE.");
    while (isStillDisabled() && !stopRequested.getAsBoolean()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    if (log.state().isBlank()) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' was dropped while this sync waited. Run the command again to start it afresh.");
    }
  }

  private boolean isStillDisabled() {
    try {
      return log.poll().isDisabled();
    } catch (TransientException outage) {
      return true;
    }
  }
}
