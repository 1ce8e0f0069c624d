package dev.skipprflink.submitter.run;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.delivery.DeliveryJob;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.WriterLock;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One {@code sync} of one pipeline: submits its two jobs, watches them, and ends them. */
public final class PipelineSync {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineSync.class);
  private static final Duration POLL = Duration.ofMillis(100);

  /** How long a stopped run still delivers. What is left then waits in the log. */
  private static final Duration DELIVERY_GRACE = Duration.ofSeconds(8);

  private final Pipeline pipeline;
  private final boolean once;
  private final LocalCluster cluster;
  private final Events events;
  private final BooleanSupplier stopRequested;

  private final DeadletterRatio ratio;

  private Log log;
  private Tally tally;
  private boolean stopped;

  public PipelineSync(
      Pipeline pipeline,
      boolean once,
      LocalCluster cluster,
      Events events,
      BooleanSupplier stopRequested) {
    this.pipeline = pipeline;
    this.once = once;
    this.cluster = cluster;
    this.events = events;
    this.stopRequested = stopRequested;
    this.ratio = new DeadletterRatio(pipeline);
  }

  /** Runs under the pipeline's writer lock. */
  @SuppressWarnings("try") // The lock is held, not used.
  public void runExclusively() {
    try (WriterLock lock =
        WriterLock.tryAcquire((DiskLogLocation) pipeline.log())
            .orElseThrow(() -> new AlreadyRunningException(pipeline))) {
      run();
    }
  }

  public void run() {
    long startNanos = System.nanoTime();
    LOG.info("Syncing pipeline: {}", pipeline.name());
    events.syncStarted();
    pipeline.source().unrepeatableInput().ifPresent(input -> events.inputIsUnrepeatable());
    log = Log.open(pipeline.log());
    Optional<Map<String, Delivered>> before = checkMarkers();
    new SyncPreparation(pipeline, log, events).run();
    OptionalLong backlog = pipeline.source().backlog(log.state().positions());
    tally =
        new Tally(
            pipeline,
            log.state(),
            before.orElse(Map.of()),
            once ? backlog : OptionalLong.empty(),
            startNanos);

    stopped = stopRequested.getAsBoolean();
    if (stopped || (once && backlog.equals(OptionalLong.of(0)))) {
      events.ingestEnded();
    } else {
      runJobs();
    }
    if (before.isEmpty() && !stopped) {
      Delivered.readAll(log, pipeline.routes()); // The check that an outage put off.
    }
    Map<String, Delivered> after = stopped ? checkMarkers().orElse(Map.of()) : deliverRest();
    reclaim(after);

    TransformChecks.warnOfUnmatchedFields(pipeline.decoding(), log.state());
    Events.Progress totals = tally.progress(log.state(), after, false);
    if (stopped) {
      UnrepeatableInput.warnOfStop(pipeline, totals);
    }
    ratio.check(totals);
    LOG.info("Pipeline sync complete");
    events.syncCompleted(totals, tally.rowTables(log.state()).size(), stopped);
  }

  /** Delivers what the log holds, and reads nothing. The caller has the writer lock. */
  void deliver() {
    log = Log.open(pipeline.log());
    tally = new Tally(pipeline, log.state(), Map.of(), OptionalLong.empty(), System.nanoTime());
    reclaim(deliverRest());
  }

  private void reclaim(Map<String, Delivered> delivered) {
    Reclaimer reclaimer = new Reclaimer(log, Clock.systemUTC());
    reclaimer.reclaim(Delivered.through(delivered));
    if (pipeline.routes().of(pipeline.deadletterTable()).isEmpty()) {
      reclaimer.reclaim(pipeline.deadletterTable(), Long.MAX_VALUE);
    }
    reclaimer.sweep();
  }

  /** A marker that does not fit stops the run here. An outage does not: ingest goes on. */
  private Optional<Map<String, Delivered>> checkMarkers() {
    try {
      Map<String, Delivered> delivered = Delivered.readAll(log, pipeline.routes());
      // A table that is not ours is refused before a row is read for it.
      pipeline.routes().of(pipeline.rowTable()).ifPresent(sink -> sink.marker(pipeline.rowTable()));
      return Optional.of(delivered);
    } catch (TransientException e) {
      LOG.info("The sink cannot be read just now", e);
      return Optional.empty();
    }
  }

  private void runJobs() {
    cluster.start();
    Run run = log.nextRun();
    try (RunningJob ingest =
            cluster.submit(IngestJob.graph(pipeline, run, once, cluster.configuration()));
        RunningJob delivery = pipeline.routes().isEmpty() ? null : submitDelivery(run)) {
      while (!ingest.awaitEnd(POLL)) {
        report(delivery != null && !delivery.awaitEnd(Duration.ZERO));
        stopped =
            stopRequested.getAsBoolean()
                || (!once && ratio.shouldStop(tally.progress(log.state(), Map.of(), false)));
        // A job that runs for ever waits out an outage, so its failure is one that will not pass.
        if (stopped || (!once && delivery != null && delivery.failure().isPresent())) {
          ingest.drain();
        }
      }
      Optional<RuntimeException> failure =
          ingest.failure().map(cause -> UnrepeatableInput.explain(cause, pipeline, log, tally));
      if (failure.isEmpty()) {
        events.ingestEnded();
      }
      try {
        log.endRun(run); // Whatever ended ingest, what it committed is still to be delivered.
        if (delivery != null) {
          awaitDelivery(delivery);
        }
      } catch (RuntimeException e) {
        throw failure.orElse(e);
      }
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
  }

  /** Delivers what earlier runs left, if anything, and returns the markers afterwards. */
  private Map<String, Delivered> deliverRest() {
    Map<String, Delivered> delivered = Delivered.readHeld(log, pipeline.routes());
    boolean undelivered = false;
    for (String table : delivered.keySet()) {
      TableState held = log.state().table(table);
      if (!held.commitsAfter(delivered.get(table).through()).isEmpty()) {
        undelivered |= !held.schema().columns().isEmpty();
        if (held.schema().columns().isEmpty()) {
          LOG.warn(
              "The rows of {} hold no value yet, so they wait in the log until a column's type is known.",
              table);
        }
      }
    }
    if (!undelivered) {
      return delivered;
    }
    Run run = log.nextRun();
    log.endRun(run);
    try (RunningJob delivery = submitDelivery(run)) {
      awaitDelivery(delivery);
    }
    return Delivered.readHeld(log, pipeline.routes());
  }

  private RunningJob submitDelivery(Run run) {
    return cluster.submit(DeliveryJob.graph(pipeline, run, once, cluster.configuration()));
  }

  private void awaitDelivery(RunningJob delivery) {
    while (!delivery.awaitEnd(POLL)) {
      report(true);
      if (stopRequested.getAsBoolean()) {
        stopped = true;
        delivery.awaitEnd(DELIVERY_GRACE);
        break;
      }
    }
    if (delivery.failure().isPresent()) {
      throw delivery.failure().get();
    }
  }

  private void report(boolean delivering) {
    try {
      events.progress(tally.progress(log.refresh(), Map.of(), delivering));
    } catch (TransientException e) {
      LOG.debug("No progress to show", e); // The jobs meet the same failure, and report it.
    }
  }
}
