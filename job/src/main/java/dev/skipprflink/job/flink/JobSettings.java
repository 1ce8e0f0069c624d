package dev.skipprflink.job.flink;

import dev.skipprflink.job.log.store.LogLocation;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The Flink settings of our jobs: defaults below the cluster's own, and fixed ones above them. */
public final class JobSettings {
  /** The job parameter that names a job's log, by which a cluster's jobs are told apart. */
  public static final String LOG_PARAMETER = "skippr.log";

  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(1);

  private JobSettings() {}

  /** The cluster's settings, for a job that a failure ends. */
  public static Configuration withoutRestarts(Configuration cluster) {
    return new Configuration(cluster).set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  /**
   * The cluster's settings, for a job that commits sooner while its source asks for it. A source's
   * one say in the pace of checkpoints is to report a backlog, which selects a second, longer
   * interval. So the usual interval takes that place, and a source in no hurry reports a backlog.
   */
  public static Configuration hurried(Configuration cluster, Duration interval) {
    Duration usual =
        cluster
            .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
            .orElse(CHECKPOINT_INTERVAL);
    return new Configuration(cluster)
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Collections.min(List.of(interval, usual)))
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL_DURING_BACKLOG, usual);
  }

  /** With {@code once}, a job gives up after a few failures; otherwise it waits out an outage. */
  public static StreamExecutionEnvironment environment(
      Configuration cluster, String name, LogLocation log, boolean once) {
    Configuration settings = new Configuration();
    settings.set(
        RestartStrategyOptions.RESTART_STRATEGY, once ? "fixed-delay" : "exponential-delay");
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 3);
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(300));
    settings.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
        Duration.ofSeconds(30));
    // Flink would hold each passing fault against a job for an hour, and wait longer at the next.
    settings.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
        Duration.ofSeconds(10));
    settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
    settings.addAll(cluster);

    settings.set(PipelineOptions.NAME, name);
    settings.set(PipelineOptions.GLOBAL_JOB_PARAMETERS, Map.of(LOG_PARAMETER, log.describe()));
    settings.set(PipelineOptions.GENERIC_TYPES, false);
    settings.set(PipelineOptions.OBJECT_REUSE, true);
    // Delivery tells that a writer is idle by its reader, which it can only if the two are chained.
    settings.set(PipelineOptions.OPERATOR_CHAINING, true);
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    // A barrier must not overtake the segments that it commits.
    settings.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    settings.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    settings.set(JobManagerOptions.EXECUTION_FAILOVER_STRATEGY, "full");
    return new StreamExecutionEnvironment(settings);
  }
}
