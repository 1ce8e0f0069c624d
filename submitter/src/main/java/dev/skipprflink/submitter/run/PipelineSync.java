package dev.skipprflink.submitter.run;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.RefitNeededException;
import dev.skipprflink.job.connector.TableSource;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.delivery.DeliveryJob;
import dev.skipprflink.job.delivery.RefusedRows;
import dev.skipprflink.job.ingest.IngestJob;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.log.store.WriterLock;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
  private final Cluster cluster;
  private final Events events;
  private final BooleanSupplier stopRequested;

  private final DeadletterRatio ratio;

  private boolean startsNow;
  private Consumer<LogState> watcher = state -> {};
  private Log log;
  private Tally tally;
  private boolean stopped;
  private boolean paused;

  public PipelineSync(
      Pipeline pipeline,
      boolean once,
      Cluster cluster,
      Events events,
      BooleanSupplier stopRequested) {
    this.pipeline = pipeline;
    this.once = once;
    this.cluster = cluster;
    this.events = events;
    this.stopRequested = stopRequested;
    this.ratio = new DeadletterRatio(pipeline);
  }

  /** If the pipeline has read nothing yet, it skips what the source holds. */
  public PipelineSync startingNow() {
    startsNow = true;
    return this;
  }

  /** Shows it the log's state whenever this has read on. */
  public void watchedBy(Consumer<LogState> newWatcher) {
    watcher = newWatcher;
  }

  /**
   * Submits both jobs, and returns once they have started or have had a while to. False if the
   * pipeline is disabled.
   */
  public boolean startDetached() {
    log = Log.open(pipeline.log());
    if (new Pauses(pipeline, log).skips()) {
      return false;
    }
    exclusively(
        () -> {
          prepare();
          new DetachedStart(pipeline, once, cluster, log).run();
        });
    return true;
  }

  /** Runs under the pipeline's writer lock. */
  public void runExclusively() {
    exclusively(this::run);
  }

  @SuppressWarnings("try") // The lock is held, not used.
  private void exclusively(Runnable work) {
    try (WriterLock lock =
        WriterLock.tryAcquire(pipeline.log())
            .orElseThrow(() -> new AlreadyRunningException(pipeline))) {
      work.run();
    }
  }

  public void run() {
    long startNanos = System.nanoTime();
    LOG.info("Syncing pipeline: {}", pipeline.name());
    events.syncStarted();
    log = Log.open(pipeline.log());
    Pauses pauses = new Pauses(pipeline, log);
    if (pauses.skips()) {
      if (!once) {
        pauses.await(stopRequested);
      }
      if (log.state().isDisabled()) {
        Tally nothing =
            new Tally(pipeline, log.state(), Map.of(), OptionalLong.empty(), startNanos);
        events.syncCompleted(nothing.progress(log.state(), Map.of(), false), 0, !once);
        return;
      }
    }
    pipeline.source().unrepeatableInput().ifPresent(input -> events.inputIsUnrepeatable());
    Optional<Map<String, Delivered>> before = prepare();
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
      runJobsBetweenPauses(pauses);
    }
    if (before.isEmpty() && !stopped) {
      Delivered.readAll(log, pipeline.routes()); // The check that an outage put off.
    }
    Map<String, Delivered> after =
        stopped ? preparation().checkMarkers().orElse(Map.of()) : deliverAll();
    reclaim(after);
    watcher.accept(log.state());

    TransformChecks.warnOfUnmatchedFields(pipeline.decoding(), log.state());
    if (pipeline.source() instanceof TableSource database) {
      // Jobs on a cluster have warned only in its logs.
      database.warnings(log.state().positions()).forEach(warning -> LOG.warn("{}", warning));
    }
    Events.Progress totals = tally.progress(log.state(), after, false);
    if (stopped) {
      UnrepeatableInput.warnOfStop(pipeline, totals);
    }
    ratio.check(totals, log.state().refusedRows() > 0);
    LOG.info("Pipeline sync complete");
    events.syncCompleted(totals, tally.rowTables(log.state()).size(), stopped);
  }

  /** Returns the markers, unless the sink is down. */
  private Optional<Map<String, Delivered>> prepare() {
    watcher.accept(log.state());
    Optional<Map<String, Delivered>> markers = preparation().checkMarkers();
    preparation().run(markers.isPresent());
    if (startsNow) {
      Cutover.skipWhatIsThere(pipeline, log);
    }
    return markers;
  }

  private SyncPreparation preparation() {
    return new SyncPreparation(pipeline, log, events, Optional.empty());
  }

  /** Delivers what the log holds. It reads nothing, and fences no run that goes on elsewhere. */
  void deliver() {
    log = Log.open(pipeline.log());
    tally = new Tally(pipeline, log.state(), Map.of(), OptionalLong.empty(), System.nanoTime());
    reclaim(deliverRest(() -> Run.NONE));
  }

  private void reclaim(Map<String, Delivered> delivered) {
    Reclaimer reclaimer = new Reclaimer(log, Clock.systemUTC());
    reclaimer.reclaim(Delivered.through(delivered));
    if (pipeline.routes().of(pipeline.deadletterTable()).isEmpty()) {
      reclaimer.reclaim(pipeline.deadletterTable(), Reclaimer.NO_DESTINATION);
    }
    reclaimer.sweep();
  }

  /**
   * A run that is disabled ends as if stopped. One that is to run for ever goes on once enabled.
   */
  private void runJobsBetweenPauses(Pauses pauses) {
    do {
      paused = false;
      runJobsAndRefit();
      if (paused && once) {
        pauses.skips();
        stopped = true;
      } else if (paused && !stopped) {
        pauses.await(stopRequested);
        stopped = stopRequested.getAsBoolean();
        if (!stopped) {
          prepare();
        }
      }
    } while (paused && !stopped);
  }

  /**
   * A sink that comes back from an outage may turn out to have tables with columns of their own.
   */
  private void runJobsAndRefit() {
    try {
      runJobs();
    } catch (RefitNeededException e) {
      if (stopped || (!once && pipeline.source().unrepeatableInput().isPresent())) {
        throw e;
      }
      preparation().run(true);
      if (!once) {
        runJobsAndRefit();
      }
    }
  }

  private void runJobs() {
    Run run = cluster.begin(log);
    try (RunningJob ingest =
            cluster.submit(IngestJob.graph(pipeline, run, once, cluster.configuration()));
        RunningJob delivery = pipeline.routes().isEmpty() ? null : submitDelivery(run)) {
      while (!ingest.awaitEnd(POLL)) {
        report(delivery != null && !delivery.awaitEnd(Duration.ZERO));
        stopped =
            stopRequested.getAsBoolean()
                || (delivery != null && delivery.wasCancelled())
                || (!once && ratio.shouldStop(tally.progress(log.state(), Map.of(), false)));
        // A job that runs for ever waits out an outage, so its failure is one that will not pass.
        if (stopped || (!once && delivery != null && delivery.failure().isPresent())) {
          ingest.drain();
        }
      }
      stopped |= ingest.wasCancelled();
      paused = ingest.failure().isPresent() && new Pauses(pipeline, log).explainsFailure(run);
      Optional<RuntimeException> failure =
          ingest
              .failure()
              .filter(cause -> !paused)
              .map(cause -> UnrepeatableInput.explain(cause, pipeline, log, tally));
      if (failure.isEmpty() && (once || !paused)) {
        events.ingestEnded();
      }
      try {
        log.endRun(run); // Whatever ended ingest, what it committed is still to be delivered.
        // A run that has taken over delivers that too, and two deliveries undo each other's work.
        boolean hasSuccessor = log.state().isSuperseded(run) && log.state().isWriting();
        if (delivery != null && !(failure.isPresent() && hasSuccessor)) {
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

  /**
   * What the sink refused after ingest had ended takes a short run of its own, to become
   * deadletters.
   */
  private Map<String, Delivered> deliverAll() {
    Map<String, Delivered> delivered = deliverRest(this::endedRun);
    RefusedRows refused = new RefusedRows(pipeline, log);
    List<String> tables = stopped ? List.of() : refused.waiting();
    if (tables.isEmpty()) {
      return delivered;
    }
    Run run = cluster.begin(log);
    Epoch epoch = log.startEpoch(run);
    tables.forEach(table -> refused.collect(table, epoch));
    log.endRun(run);
    return deliverRest(() -> run);
  }

  /** Delivers what earlier runs left, if anything, and returns the markers afterwards. */
  private Map<String, Delivered> deliverRest(Supplier<Run> over) {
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
    try (RunningJob delivery = submitDelivery(over.get())) {
      awaitDelivery(delivery);
    }
    return Delivered.readHeld(log, pipeline.routes());
  }

  private Run endedRun() {
    Run run = cluster.begin(log);
    log.endRun(run);
    return run;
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
    stopped |= delivery.wasCancelled();
    if (delivery.failure().isPresent()) {
      throw delivery.failure().get();
    }
  }

  private void report(boolean delivering) {
    try {
      events.progress(tally.progress(log.poll(), Map.of(), delivering));
      watcher.accept(log.state());
    } catch (TransientException e) {
      LOG.debug("No progress to show", e); // The jobs meet the same failure, and report it.
    }
  }
}
