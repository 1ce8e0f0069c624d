package dev.skipprflink.submitter.cluster;

import dev.skipprflink.job.connector.LogDocuments;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.store.LogLocation;
import java.util.Optional;

/**
 * The last run that was sent to a cluster. It is stored beside the log, for any machine to find.
 */
public record Submission(String cluster, Run run) {
  private static final String NAME = "cluster/submission.json";

  /** Empty if there was none, or another run has taken over since. */
  public static Optional<Submission> current(Log log) {
    return new LogDocuments(log.location())
        .read(NAME, Submission.class)
        .filter(last -> !log.refresh().isSuperseded(last.run()));
  }

  void store(LogLocation location) {
    new LogDocuments(location).write(NAME, this);
  }
}
