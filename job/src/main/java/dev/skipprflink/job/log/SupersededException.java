package dev.skipprflink.job.log;

import dev.skipprflink.config.SkipprException;

/** Another run, or a reset, has taken the pipeline over. Restarting would only fence that one. */
public final class SupersededException extends SkipprException {
  private static final long serialVersionUID = 1L;

  SupersededException(Run run, String log) {
    super(
        "Run "
            + run.number()
            + " has stopped, because a newer run or RESET PIPELINE, DROP or DISABLE took over the log in "
            + log
            + ". It has committed nothing since.");
  }
}
