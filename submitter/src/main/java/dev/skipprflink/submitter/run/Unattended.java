package dev.skipprflink.submitter.run;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.flink.JvmOptions;
import dev.skipprflink.job.ingest.Oversight;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Run;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The checks and preparations of a {@link PipelineSync}, made from inside the ingest job. */
public record Unattended(Pipeline pipeline, boolean once) implements Oversight {
  @Override
  public void prepare(Run run) {
    JvmOptions.check();
    Log log = Log.open(pipeline.log());
    log.checkNotSuperseded(run);
    SyncPreparation preparation =
        new SyncPreparation(pipeline, log, new Events() {}, Optional.of(run));
    boolean sinkIsUp = preparation.checkMarkers().isPresent();
    // Totals are built over rows that stand still, and the run before may be alive.
    if (log.state().isWriting() && !pipeline.decoding().transform().aggregates().isEmpty()) {
      log.startEpoch(run);
    }
    preparation.run(sinkIsUp);
  }

  @Override
  public Watch watch(LogState start) {
    Tally tally = new Tally(pipeline, start, Map.of(), OptionalLong.empty(), System.nanoTime());
    DeadletterRatio ratio = new DeadletterRatio(pipeline);
    return (state, ended) -> {
      Events.Progress sofar = tally.progress(state, Map.of(), false);
      if (ended) {
        TransformChecks.warnOfUnmatchedFields(pipeline.decoding(), state);
      }
      if (ended || (!once && ratio.shouldStop(sofar))) {
        ratio.check(sofar, false);
      }
    };
  }
}
