package dev.skipprflink.job.flink;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.io.TemporaryFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.ClusterOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Flink cluster inside this process, with its temporary files in a folder of its own. It starts
 * in the background, while the caller builds its job.
 */
public final class EmbeddedCluster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedCluster.class);
  private static final String NAME = "embedded-cluster";

  private final TemporaryFolder scratch;
  private final CompletableFuture<MiniCluster> cluster;

  /** {@code jobs} is how many may run at once. */
  public EmbeddedCluster(Configuration settings, int jobs) {
    Path temp = Path.of(ConfigurationUtils.parseTempDirectories(settings)[0]);
    scratch = TemporaryFolder.createIn(temp);
    Configuration own = new Configuration(settings);
    own.set(CoreOptions.TMP_DIRS, scratch.path().toString());
    own.set(WebOptions.TMP_DIR, scratch.path().toString());
    own.set(ClusterOptions.PROCESS_WORKING_DIR_BASE, scratch.path().toString());
    // Shared pools keep the threads that an earlier job made, and with them its class loader. That
    // has no classes of its own here, but Flink's guard would fail every later lookup through it.
    own.set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
    cluster =
        CompletableFuture.supplyAsync(
            () -> start(own, jobs), task -> DaemonThreads.named(NAME).newThread(task).start());
  }

  /** Waits until the cluster has started. */
  public MiniCluster flink() {
    try {
      return cluster.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SkipprException ours ? ours : e;
    }
  }

  /** Submits the job, and returns its end. */
  public CompletableFuture<JobResult> run(JobGraph job) {
    MiniCluster started = flink();
    started.submitJob(job).join();
    return started.requestJobResult(job.getJobID());
  }

  /** Also cancels a job that still runs. */
  @Override
  public void close() {
    try {
      cluster.thenCompose(MiniCluster::closeAsync).join();
    } catch (CompletionException e) {
      LOG.info("The cluster did not start, or did not stop cleanly", e);
    }
    scratch.close();
  }

  /**
   * For a process that is about to end: it does not wait long for a task that ignores its cancel.
   */
  public void closeWithin(Duration patience) {
    CompletableFuture.runAsync(
            this::close, task -> DaemonThreads.named(NAME).newThread(task).start())
        .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static MiniCluster start(Configuration settings, int jobs) {
    MiniCluster starting =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(jobs * settings.get(CoreOptions.DEFAULT_PARALLELISM))
                .build(),
            SharedRpc::borrow);
    try {
      starting.start();
    } catch (Exception e) {
      throw new SkipprException(
          "Cannot start Flink in this process: "
              + e
              + ". It needs a writable temporary directory with some free space, and a host name that resolves.",
          e);
    }
    return starting;
  }
}
