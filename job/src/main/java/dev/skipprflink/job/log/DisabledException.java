package dev.skipprflink.job.log;

import dev.skipprflink.config.SkipprException;

/** The pipeline is disabled, so nothing may write to its log. */
public final class DisabledException extends SkipprException {
  private static final long serialVersionUID = 1L;

  DisabledException(String log) {
    super(
        "The pipeline is disabled, so its log in "
            + log
            + " takes no rows. Run ENABLE PIPELINE with skipprd query, and then this command again.");
  }
}
