package dev.skipprflink.submitter.cli;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.submitter.cluster.ClusterAddress;
import dev.skipprflink.submitter.cluster.QueryCluster;
import dev.skipprflink.submitter.cluster.SharedPaths;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Option;

/**
 * The flags that send queries to a Flink cluster. No variable does: a query is local by default.
 */
final class QueryClusterOption {
  @Option(
      names = "--cluster",
      paramLabel = "<url>",
      description = "Run queries on the Flink cluster whose web UI has this address.")
  Optional<String> url = Optional.empty();

  @Option(
      names = "-D",
      paramLabel = "<key=value>",
      description =
          "With --cluster: a Flink setting, for the jobs or the REST client. Not for secrets.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--shared-paths",
      description =
          "Every machine of the cluster sees the local paths of log and tables, under the same names.")
  boolean sharedPaths;

  @Option(
      names = "--send-secrets",
      description =
          "Send a pipeline's secrets with each query, instead of reading them from the cluster's variables.")
  boolean sendSecrets;

  Optional<String> mistake() {
    return url.isEmpty() && (sharedPaths || sendSecrets || !settings.isEmpty())
        ? Optional.of(
            "-D, --shared-paths and --send-secrets are for a cluster. Add --cluster <url>.")
        : Optional.empty();
  }

  /** Null without {@code --cluster}. */
  QueryCluster connect() {
    return url.map(
            text -> new QueryCluster(ClusterAddress.parse(text), Configuration.fromMap(settings)))
        .orElse(null);
  }

  Pipeline pipeline(Invocation invocation, String name) {
    Pipeline pipeline =
        sendSecrets ? invocation.pipelineWithSecrets(name) : invocation.pipeline(name);
    if (url.isPresent()) {
      SharedPaths.checkTables(pipeline, invocation.config().pipeline(name).storage(), sharedPaths);
    }
    return pipeline;
  }
}
