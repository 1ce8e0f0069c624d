package dev.skipprflink.submitter.cluster;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.io.RootCause;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.messages.FlinkJobNotFoundException;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobConfigHeaders;
import org.apache.flink.runtime.rest.messages.JobConfigInfo;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.JobMessageParameters;
import org.apache.flink.runtime.rest.messages.MessageHeaders;
import org.apache.flink.runtime.rest.messages.MessageParameters;
import org.apache.flink.runtime.rest.messages.ResponseBody;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;
import org.apache.flink.runtime.rest.messages.job.JobExecutionResultHeaders;
import org.apache.flink.runtime.rest.messages.job.JobExecutionResultResponseBody;
import org.apache.flink.runtime.rest.messages.taskmanager.TaskManagerInfo;
import org.apache.flink.runtime.rest.messages.taskmanager.TaskManagersHeaders;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.util.ExceptionUtils;

/** A Flink cluster, through Flink's own REST client. Failures are worded for the user. */
public final class FlinkRest implements AutoCloseable {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(45);
  private static final Duration UPLOAD_TIMEOUT = Duration.ofMinutes(15);
  private static final int NOT_FOUND = 404;

  private final ClusterAddress address;
  private final RestClusterClient<String> client;

  /** {@code settings} may hold the client's own, such as a trust store. Nothing is sent yet. */
  public FlinkRest(ClusterAddress address, Configuration settings) {
    this.address = address;
    Configuration own = new Configuration();
    own.set(RestOptions.RETRY_MAX_ATTEMPTS, 2).set(RestOptions.RETRY_DELAY, Duration.ofMillis(300));
    own.set(RestOptions.CONNECTION_TIMEOUT, Duration.ofSeconds(5));
    own.addAll(settings);
    address.applyTo(own);
    try {
      client = new RestClusterClient<>(own, address.toString());
    } catch (Exception e) {
      throw new SkipprException(
          "Cannot set up a client for the Flink cluster at "
              + address
              + ": "
              + rootCause(e)
              + ". Check the -D settings.",
          e);
    }
  }

  public ClusterAddress address() {
    return address;
  }

  ClusterOverviewWithVersion overview() {
    return await(client.getClusterOverview(), REPLY_TIMEOUT).orElseThrow(this::notFlink);
  }

  /** The cluster's own {@code parallelism.default}. */
  int defaultParallelism() {
    return get(ClusterConfigurationInfoHeaders.getInstance(), EmptyMessageParameters.getInstance())
        .orElseThrow(this::notFlink)
        .stream()
        .filter(entry -> entry.getKey().equals(CoreOptions.DEFAULT_PARALLELISM.key()))
        .map(entry -> Integer.valueOf(entry.getValue().strip()))
        .findAny()
        .orElse(1);
  }

  /** False while there is no TaskManager to tell by. */
  boolean lacksManagedMemory() {
    Collection<TaskManagerInfo> all =
        get(TaskManagersHeaders.getInstance(), EmptyMessageParameters.getInstance())
            .orElseThrow(this::notFlink)
            .getTaskManagerInfos();
    return !all.isEmpty()
        && all.stream().allMatch(one -> one.getHardwareDescription().getSizeOfManagedMemory() == 0);
  }

  /** The jobs that the cluster remembers, ended ones too. */
  Collection<JobStatusMessage> jobs() {
    return await(client.listJobs(), REPLY_TIMEOUT).orElseThrow(this::notFlink);
  }

  /** Here and below: empty if the cluster does not know the job. */
  Optional<JobStatus> status(JobID job) {
    return await(client.getJobStatus(job), REPLY_TIMEOUT);
  }

  /** A task counts as running only once its operators have opened. */
  boolean allTasksRun(JobID job) {
    return await(client.getJobDetails(job), REPLY_TIMEOUT)
        .map(JobDetailsInfo::getJobVertexInfos)
        .filter(tasks -> !tasks.isEmpty())
        .filter(
            tasks ->
                tasks.stream()
                    .allMatch(
                        task ->
                            task.getTasksPerState().getOrDefault(ExecutionState.RUNNING, 0)
                                    + task.getTasksPerState()
                                        .getOrDefault(ExecutionState.FINISHED, 0)
                                == task.getParallelism()))
        .isPresent();
  }

  Optional<JobConfigInfo.ExecutionConfigInfo> configuration(JobID job) {
    JobMessageParameters parameters = new JobMessageParameters();
    parameters.jobPathParameter.resolve(job);
    return get(JobConfigHeaders.getInstance(), parameters)
        .map(JobConfigInfo::getExecutionConfigInfo);
  }

  /** The newest failure, also one that the job has restarted after. */
  Optional<JobFailure> lastFailure(JobID job) {
    JobExceptionsMessageParameters parameters = new JobExceptionsMessageParameters();
    parameters.jobPathParameter.resolve(job);

    return get(JobExceptionsHeaders.getInstance(), parameters)
        .flatMap(info -> info.getExceptionHistory().getEntries().stream().findFirst())
        .map(
            entry ->
                JobFailure.of(Instant.ofEpochMilli(entry.getTimestamp()), entry.getStacktrace()));
  }

  /**
   * Why a job has failed. Its history of failures comes from a cache, which for some seconds lacks
   * the last one; its result does not.
   */
  Optional<JobFailure> finalFailure(JobID job) {
    return result(job)
        .flatMap(JobResult::getSerializedThrowable)
        .map(thrown -> JobFailure.of(Instant.now(), thrown.getFullStringifiedStackTrace()))
        .or(() -> lastFailure(job));
  }

  /** Also empty while the job has not ended. */
  Optional<JobResult> result(JobID job) {
    JobMessageParameters parameters = new JobMessageParameters();
    parameters.jobPathParameter.resolve(job);
    return get(JobExecutionResultHeaders.getInstance(), parameters)
        .map(JobExecutionResultResponseBody::getJobExecutionResult);
  }

  Optional<CoordinationResponse> ask(JobID job, String operatorUid, CoordinationRequest request) {
    return await(client.sendCoordinationRequest(job, operatorUid, request), REPLY_TIMEOUT);
  }

  /** Unless there is another by that time, Flink cancels the job. */
  void heartbeat(JobID job, long expiresMillis) {
    await(client.reportHeartbeat(job, expiresMillis).thenApply(nothing -> job), REPLY_TIMEOUT);
  }

  /** Uploads the job and its jar. */
  void submit(JobGraph graph) {
    try {
      if (await(client.submitJob(graph), UPLOAD_TIMEOUT).isEmpty()) {
        throw notFlink();
      }
    } catch (SkipprException e) {
      // After a lost reply the client sends the job again, and is told that it is a duplicate.
      if (status(graph.getJobID()).isEmpty()) {
        throw e;
      }
    }
  }

  /** Does not wait. A job that has ended is left as it is. */
  void cancel(JobID job) {
    try {
      await(client.cancel(job), REPLY_TIMEOUT);
    } catch (SkipprException e) {
      if (status(job).filter(state -> !state.isGloballyTerminalState()).isPresent()) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private <P extends ResponseBody, U extends MessageParameters> Optional<P> get(
      MessageHeaders<EmptyRequestBody, P, U> request, U parameters) {
    return await(
        client.sendRequest(request, parameters, EmptyRequestBody.getInstance()), REPLY_TIMEOUT);
  }

  /** Empty if the answer is "not found". */
  private <T> Optional<T> await(CompletableFuture<T> reply, Duration timeout) {
    try {
      return Optional.of(reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
    } catch (ExecutionException e) {
      Optional<RestClientException> refusal =
          ExceptionUtils.findThrowable(e, RestClientException.class);
      if (refusal.isEmpty()) {
        throw unreachable(rootCause(e), e);
      }
      int status = refusal.get().getHttpResponseStatus().code();
      String said = String.valueOf(refusal.get().getMessage());
      // Asked for the status of a job that it does not know, Flink answers 500.
      if (status == NOT_FOUND || said.contains(FlinkJobNotFoundException.class.getName())) {
        return Optional.empty();
      }
      if (said.contains("not valid JSON") || status < 300) {
        throw new TransientException(
            notFlink().getMessage() + " It answered with HTTP " + status + ".", e);
      }
      throw new TransientException(
          "The Flink cluster at "
              + address
              + " answered with HTTP "
              + status
              + ": "
              + JobFailure.reasonIn(said),
          e);
    } catch (TimeoutException e) {
      throw unreachable("no reply within " + timeout.toSeconds() + " s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for the cluster", e);
    }
  }

  private SkipprException notFlink() {
    return new SkipprException(
        "What answers at "
            + address
            + " is not Flink's REST API. Give the address of the cluster's web UI.");
  }

  private TransientException unreachable(String reason, Exception cause) {
    return new TransientException(
        "Cannot reach the Flink cluster at "
            + address
            + ": "
            + reason
            + ". Check that it runs, and that this is the address of its web UI.",
        cause);
  }

  private static String rootCause(Throwable failure) {
    Throwable root = RootCause.of(failure);
    String text = Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return text.lines().findFirst().orElse("").replaceFirst("\\.$", "");
  }
}
