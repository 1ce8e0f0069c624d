package dev.skipprflink.submitter.run;

import dev.skipprflink.job.flink.EmbeddedCluster;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** The cluster that a command's jobs share. It is not started unless there is a job to run. */
public final class LocalCluster implements AutoCloseable {
  private final Supplier<Configuration> settings;
  private final int jobs;
  private EmbeddedCluster cluster;

  /** {@code jobs} is how many may run at once. */
  public LocalCluster(Supplier<Configuration> settings, int jobs) {
    this.settings = settings;
    this.jobs = jobs;
  }

  public Configuration configuration() {
    return settings.get();
  }

  public RunningJob submit(JobGraph graph) {
    EmbeddedCluster started = start();
    return new RunningJob(started.flink(), graph.getJobID(), started.run(graph));
  }

  /** Does not wait for the cluster. */
  synchronized EmbeddedCluster start() {
    if (cluster == null) {
      cluster = new EmbeddedCluster(configuration(), jobs);
    }
    return cluster;
  }

  @Override
  public synchronized void close() {
    if (cluster != null) {
      cluster.close();
    }
  }
}
