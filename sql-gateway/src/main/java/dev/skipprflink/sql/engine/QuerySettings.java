package dev.skipprflink.sql.engine;

import dev.skipprflink.sql.table.PinnedTable;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;

/** The Flink settings of a query: defaults below the given ones, and fixed ones above them. */
public final class QuerySettings {
  /** Fewer rows are read sooner than another subtask starts. One subtask also keeps their order. */
  static final long ROWS_PER_SUBTASK = 100_000;

  /** Taken only as sorts, joins and groups fill it. Past it, they spill to disk. */
  private static final long WORK_MIB_PER_SUBTASK = 128;

  private static final long NETWORK_MIB = 24;
  private static final long NETWORK_MIB_PER_SUBTASK = 8;
  private static final int SHUFFLE_BUFFERS = 64;

  private QuerySettings() {}

  /** One subtask, which keeps the log's order. */
  static Configuration ofStream(Configuration given) {
    return of(given, List.of()).set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
  }

  /** The memory of a cluster in this process that runs so many subtasks at once. */
  public static Configuration memory(int subtasks) {
    Configuration settings = new Configuration();
    MemorySize network = MemorySize.ofMebiBytes(NETWORK_MIB + NETWORK_MIB_PER_SUBTASK * subtasks);
    settings.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
    settings.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
    settings.set(
        TaskManagerOptions.MANAGED_MEMORY_SIZE,
        MemorySize.ofMebiBytes(WORK_MIB_PER_SUBTASK * subtasks));
    settings.set(NettyShuffleEnvironmentOptions.NETWORK_SORT_SHUFFLE_MIN_BUFFERS, SHUFFLE_BUFFERS);
    return settings;
  }

  static Configuration of(Configuration given, Collection<PinnedTable> tables) {
    long rows = tables.stream().mapToLong(PinnedTable::storedRows).sum();
    int subtasks =
        (int)
            Math.max(
                1, Math.min(given.get(CoreOptions.DEFAULT_PARALLELISM), rows / ROWS_PER_SUBTASK));

    Configuration settings = memory(subtasks);
    settings.addAll(given);

    settings.set(CoreOptions.DEFAULT_PARALLELISM, subtasks);
    settings.set(PipelineOptions.NAME, "skipprd query");
    settings.set(PipelineOptions.OBJECT_REUSE, true);
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
    // Rows are handed on as they come, so a second attempt would show some twice.
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    // The adaptive scheduler could give the result's sink other subtasks than the sort before it.
    settings.set(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default);
    settings.setString("table.local-time-zone", "UTC");
    // Merging two scans replays their filters against other field positions.
    settings.setString("table.optimizer.reuse-source-enabled", "false");
    return settings;
  }
}
