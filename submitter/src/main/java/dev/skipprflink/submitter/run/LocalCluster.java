package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** A Flink cluster inside this process. It starts when the first job needs it. */
public final class LocalCluster implements AutoCloseable {
  private final Supplier<Configuration> settings;
  private final int jobs;
  private MiniCluster cluster;

  /** {@code jobs} is how many may run at once. */
  public LocalCluster(Supplier<Configuration> settings, int jobs) {
    this.settings = settings;
    this.jobs = jobs;
  }

  public Configuration configuration() {
    return settings.get();
  }

  public RunningJob submit(JobGraph graph) {
    MiniCluster started = started();
    started.submitJob(graph).join();
    return new RunningJob(started, graph.getJobID());
  }

  synchronized MiniCluster started() {
    if (cluster == null) {
      Configuration configuration = configuration();
      MiniCluster starting =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(configuration)
                  .setNumSlotsPerTaskManager(
                      jobs * configuration.get(CoreOptions.DEFAULT_PARALLELISM))
                  .build());
      try {
        starting.start();
      } catch (Exception e) {
        throw new SkipprException(
            "Cannot start Flink in this process: "
                + e
                + ". It needs a writable temporary directory with"
                + " some free space, and a host name that resolves.",
            e);
      }
      cluster = starting;
    }
    return cluster;
  }

  @Override
  public synchronized void close() {
    if (cluster != null) {
      cluster.closeAsync().join();
    }
  }
}
