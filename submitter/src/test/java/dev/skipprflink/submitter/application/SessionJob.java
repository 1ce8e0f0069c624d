package dev.skipprflink.submitter.application;

import dev.skipprflink.servers.FlinkCluster;
import dev.skipprflink.submitter.cluster.JobJar;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * An application's job on a cluster, without the seconds that Flink's own client takes to start and
 * to upload the jar.
 */
final class SessionJob implements AutoCloseable {
  private final FlinkCluster cluster;
  private final RestClusterClient<String> client;
  private final JobID id;

  SessionJob(FlinkCluster cluster, StreamGraph plan) throws Exception {
    this.cluster = cluster;
    URI url = URI.create(cluster.url());
    client =
        new RestClusterClient<>(
            new Configuration()
                .set(RestOptions.ADDRESS, url.getHost())
                .set(RestOptions.PORT, url.getPort()),
            "test");
    JobGraph graph = plan.getJobGraph();
    graph.setClasspaths(List.of(JobJar.locate().toUri().toURL()));
    id = client.submitJob(graph).join();
  }

  JobStatus status() {
    return client.getJobStatus(id).join();
  }

  JobStatus awaitEnd() {
    Site.await(cluster, () -> status().isGloballyTerminalState());
    return status();
  }

  /** As the REST API gives them. */
  String failures() {
    return cluster.get("/jobs/" + id + "/exceptions");
  }

  /** Returns the savepoint's path. */
  String suspend(Path folder) {
    return client
        .stopWithSavepoint(id, false, folder.toString(), SavepointFormatType.CANONICAL)
        .join();
  }

  @Override
  public void close() {
    if (!status().isGloballyTerminalState()) {
      client.cancel(id).join();
      awaitEnd();
    }
    client.close();
  }
}
