package dev.skipprflink.submitter.run;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.SinkSchemas;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.ingest.DeadletterQueue;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.store.WriterLock;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One replay or purge of a pipeline's deadletters. Beside a running sync it writes in that sync's
 * epoch, and leaves delivery to it. Otherwise it is a run of its own.
 */
public final class DeadletterRun {
  private final Pipeline pipeline;
  private final LocalCluster cluster;
  private final Log log;
  private final DeadletterQueue queue;

  public DeadletterRun(Pipeline pipeline, LocalCluster cluster) {
    this.pipeline = pipeline;
    this.cluster = cluster;
    this.log = Log.open(pipeline.log());
    this.queue = new DeadletterQueue(pipeline, log);
  }

  public DeadletterQueue.Outcome replay(Predicate<Deadletter> chosen) {
    return run(
        epoch -> {
          new SinkSchemas(pipeline, log).recall();
          TransformChecks.compileOps(pipeline.decoding(), log);
          return queue.replay(chosen, epoch);
        });
  }

  public DeadletterQueue.Outcome purge(Predicate<Deadletter> chosen) {
    return run(epoch -> queue.purge(chosen, epoch));
  }

  private DeadletterQueue.Outcome run(Function<Epoch, DeadletterQueue.Outcome> work) {
    if (log.state().head().number() == 0) {
      return new DeadletterQueue.Outcome(0, 0, 0, 0);
    }
    try (WriterLock lock = WriterLock.tryAcquire(pipeline.log()).orElse(null)) {
      DeadletterQueue.Outcome outcome = lock == null ? besideSync(work) : alone(work);
      String table = pipeline.deadletterTable();
      long delivered =
          pipeline.routes().of(table).isEmpty()
              ? Reclaimer.NO_DESTINATION
              : Delivered.read(log, pipeline.routes(), table).through();
      new Reclaimer(log, Clock.systemUTC()).reclaim(table, delivered);
      return outcome;
    }
  }

  private DeadletterQueue.Outcome besideSync(Function<Epoch, DeadletterQueue.Outcome> work) {
    if (!log.refresh().isWriting()) {
      throw new AlreadyRunningException(pipeline);
    }
    return work.apply(log.state().epoch());
  }

  /** It delivers even if nothing is open, because a replay that was killed may have left rows. */
  private DeadletterQueue.Outcome alone(Function<Epoch, DeadletterQueue.Outcome> work) {
    Delivered.readAll(log, pipeline.routes());
    // The lock says nothing of other machines, so an open epoch may be a live run's.
    Optional<Run> own = log.refresh().isWriting() ? Optional.empty() : Optional.of(log.nextRun());
    DeadletterQueue.Outcome outcome =
        work.apply(own.map(log::startEpoch).orElseGet(log.state()::epoch));
    own.ifPresent(log::endRun);
    new PipelineSync(pipeline, true, cluster, new Events() {}, () -> false).deliver();
    return outcome;
  }
}
