package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.io.TimeLimit;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.store.WriterLock;
import dev.skipprflink.job.metrics.PipelineFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What can be told of a pipeline from outside its jobs. Reading it writes nothing.
 *
 * @param sinkProblem why the markers could not be used; the figures are then the log's alone
 */
public record PipelineStatus(
    Pipeline pipeline,
    Activity activity,
    PipelineFigures figures,
    Optional<String> sinkProblem,
    Instant time) {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineStatus.class);

  /** Whether a run is going on. An idle run writes nothing, so the log alone cannot always tell. */
  public enum Activity {
    /** No run has started. */
    NEW,
    /** A process holds the writer lock, or a cluster has the ingest job. */
    RUNNING,
    /** The last run started and has not ended: it runs elsewhere, or it was killed. */
    UNKNOWN,
    /** The last run has ended. */
    STOPPED,
    /** DISABLE PIPELINE holds, whether or not a sync waits for it to end. */
    DISABLED
  }

  /** Fails if that takes longer than {@code patience}. */
  public static Log openLog(Pipeline pipeline, Duration patience) {
    return TimeLimit.call(patience, () -> Log.open(pipeline.log()))
        .orElseThrow(
            () ->
                new TransientException(
                    "The log in "
                        + pipeline.log().describe()
                        + " did not answer within "
                        + patience.toSeconds()
                        + " s. Check the network, or wait longer with --timeout."));
  }

  /**
   * {@code patience} is how long the sinks may take to give their markers. A reading that ran out
   * of time may still be using the log, so the caller must be done with it.
   */
  public static PipelineStatus read(Pipeline pipeline, Log log, Duration patience) {
    Activity activity =
        log.state().isDisabled()
            ? Activity.DISABLED
            : WriterLock.isHeld(pipeline.log()) ? Activity.RUNNING : activity(log.state());
    PipelineFigures logged = PipelineFigures.of(pipeline.routes(), log.state());
    String problem;
    try {
      Optional<PipelineFigures> marked =
          TimeLimit.call(patience, () -> withMarkers(pipeline.routes(), log));
      if (marked.isPresent()) {
        return new PipelineStatus(
            pipeline, activity, marked.get(), Optional.empty(), Instant.now());
      }
      problem = "The sink did not answer within " + patience.toSeconds() + " s.";
    } catch (SkipprException e) {
      LOG.debug("The markers cannot be used", e);
      problem = e.getMessage();
    }
    return new PipelineStatus(pipeline, activity, logged, Optional.of(problem), Instant.now());
  }

  /** The same, for one who knows of a run elsewhere. */
  public PipelineStatus running() {
    return new PipelineStatus(pipeline, Activity.RUNNING, figures, sinkProblem, time);
  }

  private static PipelineFigures withMarkers(Routes routes, Log log) {
    Map<String, Long> markers = Delivered.through(Delivered.peekAll(log, routes));
    // A running job may have delivered more since its marker was read.
    markers
        .entrySet()
        .removeIf(
            marker -> marker.getValue() < log.state().table(marker.getKey()).deliveredThrough());
    return PipelineFigures.of(routes, log.state(), markers);
  }

  private static Activity activity(LogState state) {
    if (state.isWriting()) {
      return Activity.UNKNOWN;
    }
    return state.epoch().run().number() == 0 ? Activity.NEW : Activity.STOPPED;
  }
}
