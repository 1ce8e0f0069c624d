package dev.skipprflink.submitter.cluster;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.sql.engine.SessionCluster;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.util.SerializedThrowable;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query's job on a cluster. It never outlives this process for long: an exit cancels it, and
 * after a kill Flink does, when the heartbeats stay away.
 */
final class RemoteQuery implements SessionCluster.Job {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteQuery.class);
  private static final String NAME = "remote-query";
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);
  private static final Duration LEASE = Duration.ofMinutes(2);

  /** A query does not survive a change of JobManager, so there is none to wait for. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

  private final FlinkRest rest;
  private final JobID id;
  private final Thread cancelOnExit;
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named(NAME));
  private volatile JobStatus status = JobStatus.INITIALIZING;
  private long heardNanos;

  private RemoteQuery(FlinkRest rest, JobID id) {
    this.rest = rest;
    this.id = id;
    this.cancelOnExit = ShutdownHookUtil.addShutdownHook(this::cancel, NAME, LOG);
  }

  static RemoteQuery start(FlinkRest rest, JobGraph graph) {
    RemoteQuery query = new RemoteQuery(rest, graph.getJobID());
    try {
      graph.setInitialClientHeartbeatTimeout(LEASE.toMillis());
      rest.submit(graph);
    } catch (RuntimeException e) {
      query.close();
      throw e;
    }
    LOG.info("Submitted the query as job {}", query.id);
    query.heardNanos = System.nanoTime();
    long period = HEARTBEAT.toMillis();
    var unused =
        query.heart.scheduleWithFixedDelay(query::beat, period, period, TimeUnit.MILLISECONDS);
    return query;
  }

  @Override
  public Optional<JobResult> result() {
    try {
      status = rest.status(id).orElseThrow(this::forgotten);
      Optional<JobResult> result =
          status.isGloballyTerminalState() ? rest.result(id) : Optional.empty();
      heardNanos = System.nanoTime();
      result.flatMap(JobResult::getSerializedThrowable).ifPresent(this::checkCluster);
      return result;
    } catch (TransientException e) {
      if (System.nanoTime() - heardNanos > LONGEST_SILENCE.toNanos()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public boolean isUp() {
    try {
      return status == JobStatus.RUNNING && rest.allTasksRun(id);
    } catch (TransientException e) {
      return false; // A silence that lasts is noticed by asking for the result.
    }
  }

  @Override
  public Optional<CoordinationResponse> ask(String operatorUid, CoordinationRequest request) {
    try {
      Optional<CoordinationResponse> response =
          status == JobStatus.RUNNING ? rest.ask(id, operatorUid, request) : Optional.empty();
      response.ifPresent(any -> heardNanos = System.nanoTime());
      return response;
    } catch (TransientException e) {
      return Optional.empty(); // Also the answer about a job that has just ended.
    }
  }

  @Override
  public void close() {
    heart.shutdownNow();
    cancel();
    ShutdownHookUtil.removeShutdownHook(cancelOnExit, NAME, LOG);
  }

  private void cancel() {
    try {
      if (!status.isGloballyTerminalState()) {
        rest.cancel(id);
      }
    } catch (SkipprException e) {
      LOG.info("Could not cancel job {}, so the cluster will", id, e);
    }
  }

  private void beat() {
    try {
      rest.heartbeat(id, System.currentTimeMillis() + LEASE.toMillis());
    } catch (SkipprException e) {
      LOG.info("Could not tell the cluster that job {} is still wanted", id, e);
    }
  }

  /** Throws if the failure's remedy lies with the cluster, and not with the query. */
  private void checkCluster(SerializedThrowable failure) {
    String trace = failure.getFullStringifiedStackTrace();
    String reason;
    if (trace.contains("NoResourceAvailableException")) {
      reason = "The cluster has no free slot. Add TaskManagers.";
    } else if (trace.contains("OutOfMemoryError")) {
      reason = JobFailure.reasonIn(trace);
    } else if (trace.contains("Record size is too large for CollectSinkFunction")) {
      reason =
          "A row of the result is too large to fetch from the cluster. Select less of it, or run the query without --cluster.";
    } else {
      return;
    }
    throw new SkipprException(
        reason + " (See " + rest.address() + "/#/job/completed/" + id + "/exceptions)");
  }

  private SkipprException forgotten() {
    return new SkipprException(
        "The Flink cluster at "
            + rest.address()
            + " no longer knows the query, so it was probably restarted. Run the query again.");
  }
}
