package dev.skipprflink.submitter.run;

import dev.skipprflink.job.flink.EmbeddedCluster;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Run;
import java.net.URI;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** The cluster that a command's jobs share. It is not started unless there is a job to run. */
public final class LocalCluster implements Cluster, AutoCloseable {
  /** No row passes between tasks, and Flink would take and clear 64 MiB as it starts. */
  private static final int NETWORK_MIB_PER_SLOT = 1;

  private final Supplier<Configuration> settings;
  private final int jobs;
  private EmbeddedCluster cluster;

  /** {@code jobs} is how many may run at once. */
  public LocalCluster(Supplier<Configuration> settings, int jobs) {
    this.settings = settings;
    this.jobs = jobs;
  }

  @Override
  public Configuration configuration() {
    return settings.get();
  }

  @Override
  public Run begin(Log log) {
    start();
    return log.nextRun();
  }

  @Override
  public RunningJob submit(JobGraph graph) {
    EmbeddedCluster started = start();
    return new LocalJob(started.flink(), graph.getJobID(), started.run(graph));
  }

  /** Starts the cluster, and waits for it. */
  public URI restAddress() {
    return start().flink().getRestAddress().join();
  }

  /** Does not wait for the cluster. */
  synchronized EmbeddedCluster start() {
    if (cluster == null) {
      cluster = new EmbeddedCluster(withNetworkMemory(configuration()), jobs);
    }
    return cluster;
  }

  @Override
  public synchronized void close() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private Configuration withNetworkMemory(Configuration given) {
    if (given.contains(TaskManagerOptions.NETWORK_MEMORY_MIN)
        || given.contains(TaskManagerOptions.NETWORK_MEMORY_MAX)) {
      return given;
    }
    MemorySize size =
        MemorySize.ofMebiBytes(
            (long) NETWORK_MIB_PER_SLOT * jobs * given.get(CoreOptions.DEFAULT_PARALLELISM));
    return new Configuration(given)
        .set(TaskManagerOptions.NETWORK_MEMORY_MIN, size)
        .set(TaskManagerOptions.NETWORK_MEMORY_MAX, size);
  }
}
