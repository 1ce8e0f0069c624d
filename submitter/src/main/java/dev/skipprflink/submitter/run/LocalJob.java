package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.TemporaryFolder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.clusterframework.ApplicationStatus;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job of the cluster in this process. */
final class LocalJob implements RunningJob {
  private static final Logger LOG = LoggerFactory.getLogger(LocalJob.class);
  private static final long STOP_SECONDS = 20;
  private static final Duration WORKER_START = Duration.ofMinutes(2);

  private final MiniCluster cluster;
  private final JobID id;
  private final CompletableFuture<JobResult> result;
  private final long submittedNanos = System.nanoTime();
  private boolean hadWorker;
  private boolean stranded;

  LocalJob(MiniCluster cluster, JobID id, CompletableFuture<JobResult> result) {
    this.cluster = cluster;
    this.id = id;
    this.result = result;
  }

  @Override
  public boolean awaitEnd(Duration time) {
    try {
      result.get(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      cancelIfStranded();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for a job", e);
    }
    return result.isDone();
  }

  /** A fatal error ends the only TaskManager, and Flink would wait for another for ever. */
  private void cancelIfStranded() {
    boolean hasWorker = cluster.getResourceOverview().join().getNumberTaskManagers() > 0;
    stranded =
        !hasWorker && (hadWorker || System.nanoTime() - submittedNanos > WORKER_START.toNanos());
    hadWorker |= hasWorker;
    if (stranded) {
      close();
    }
  }

  @Override
  public boolean wasCancelled() {
    return !stranded
        && result.isDone()
        && result.join().getApplicationStatus() == ApplicationStatus.CANCELED;
  }

  @Override
  public Optional<RuntimeException> failure() {
    if (stranded) {
      return Optional.of(
          new SkipprException(
              "Flink's worker ended after a fatal error, which the file in logs/ describes. Run the command again; nothing committed is lost."));
    }
    if (!result.isDone()) {
      return Optional.empty();
    }
    return result
        .join()
        .getSerializedThrowable()
        .map(
            failure ->
                JobFailures.explain(failure)
                    .map(RuntimeException.class::cast)
                    .orElseGet(() -> new IllegalStateException(failure)));
  }

  /**
   * Stops the sources and lets all that they have read flow to the end. Flink offers that only with
   * a savepoint, which holds nothing and is thrown away. If that fails the job is cancelled, and
   * the next run reads the last second again.
   */
  @Override
  public void drain() {
    try (TemporaryFolder savepoints = TemporaryFolder.create()) {
      cluster
          .stopWithSavepoint(id, savepoints.path().toString(), true, SavepointFormatType.CANONICAL)
          .get(STOP_SECONDS, TimeUnit.SECONDS);
      awaitEnd(Duration.ofSeconds(STOP_SECONDS));
    } catch (SkipprException | ExecutionException | TimeoutException e) {
      LOG.info("Could not drain job {}; cancelling it", id, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
  }

  @Override
  public void close() {
    if (!result.isDone()) {
      // Cancelling fails only if the job has ended in the meantime.
      cluster.cancelJob(id).exceptionally(ended -> null).join();
      result.join();
    }
  }
}
