package dev.skipprflink.submitter.cluster;

import dev.skipprflink.sql.engine.SessionCluster;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session cluster, as the place where queries run. */
public final class QueryCluster implements SessionCluster, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueryCluster.class);

  private final FlinkRest rest;
  private final Configuration given;
  private final Configuration settings;
  private final Path jar;

  /** Fails unless the cluster answers, and can run our jobs. */
  public QueryCluster(ClusterAddress address, Configuration given) {
    this.given = given;
    rest = new FlinkRest(address, given);
    try {
      settings = RemoteCluster.jobSettings(rest, given);
      jar = JobJar.locate();
    } catch (RuntimeException e) {
      rest.close();
      throw e;
    }
  }

  /** Those of a job that is {@linkplain #submit submitted} here. */
  public Configuration settings() {
    return new Configuration(settings);
  }

  /** Those with which Flink's own executor sends a job to this cluster. */
  public Configuration executorSettings() {
    Configuration all = settings();
    all.addAll(given);
    rest.address().applyTo(all);
    return all.set(DeploymentOptions.TARGET, "remote")
        .set(PipelineOptions.JARS, List.of(jar.toUri().toString()));
  }

  @Override
  public Job submit(JobGraph graph) {
    if (rest.overview().getNumSlotsAvailable() == 0) {
      LOG.warn("The cluster at {} has no free slot, so the query waits for one.", rest.address());
    }
    graph.addJar(new org.apache.flink.core.fs.Path(jar.toUri()));
    return RemoteQuery.start(rest, graph);
  }

  @Override
  public void close() {
    rest.close();
  }
}
