package dev.skipprflink.sql.gateway;

import dev.skipprflink.job.flink.EmbeddedCluster;
import dev.skipprflink.job.io.TemporaryFolder;
import dev.skipprflink.sql.catalog.SkipprCatalog;
import dev.skipprflink.sql.engine.QuerySettings;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.table.Pipelines;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.gateway.rest.SqlGatewayRestEndpoint;
import org.apache.flink.table.gateway.service.SqlGatewayServiceImpl;
import org.apache.flink.util.IOUtils;

/** Flink's own SQL Gateway, whose sessions begin in our catalog and in batch mode. */
public final class Gateway implements AutoCloseable {
  /** A client that stops fetching keeps a slot, so even a small machine gets this many. */
  private static final int LEAST_SLOTS = 8;

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  /** What has started, the latest first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final int port;

  /**
   * Returns once it listens.
   *
   * @param local the settings of the endpoint, and of a cluster in this process
   * @param remote those that send jobs to another cluster, in place of that one
   */
  public Gateway(
      BindAddress address,
      Pipelines pipelines,
      Configuration local,
      Optional<Configuration> remote) {
    new SkipprCatalog(GatewaySessions.CATALOG, pipelines).close(); // Or every session would fail.
    checkFree(address);
    try {
      Path scratch = scratch();
      Configuration session = new Configuration();
      session.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
      session.set(TableConfigOptions.LOCAL_TIME_ZONE, "UTC");
      session.set(TableConfigOptions.RESOURCES_DOWNLOAD_DIR, scratch.toString());
      session.addAll(remote.orElseGet(() -> startCluster(local)));
      GatewaySessions sessions = new GatewaySessions(session, pipelines);
      sessions.start();
      parts.push(sessions::stop);
      port =
          listen(
              address,
              sessions,
              new Configuration(local).set(WebOptions.TMP_DIR, scratch.toString()));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public int port() {
    return port;
  }

  /** Cancels the queries that still run. */
  @Override
  public void close() {
    while (!parts.isEmpty()) {
      IOUtils.closeQuietly(parts.pop());
    }
  }

  /** Flink does not say why it cannot have a port. */
  private static void checkFree(BindAddress address) {
    try (ServerSocket trial = new ServerSocket()) {
      trial.bind(address.socket());
    } catch (IOException e) {
      throw address.cannotListen(e);
    }
  }

  private Path scratch() {
    TemporaryFolder scratch = TemporaryFolder.create();
    parts.push(scratch);
    return scratch.path();
  }

  /** It is reached by its REST API, as any other, so that SHOW JOBS and STOP JOB work. */
  private Configuration startCluster(Configuration local) {
    int parallelism = local.get(CoreOptions.DEFAULT_PARALLELISM);
    int jobs = Math.max(2, (LEAST_SLOTS + parallelism - 1) / parallelism);
    Configuration settings = QuerySettings.memory(jobs * parallelism);
    settings.addAll(local);
    EmbeddedCluster cluster = new EmbeddedCluster(settings, jobs);
    parts.push(() -> cluster.closeWithin(STOP_PATIENCE));
    URI rest = cluster.flink().getRestAddress().join();
    return new Configuration()
        .set(DeploymentOptions.TARGET, "remote")
        .set(RestOptions.ADDRESS, rest.getHost())
        .set(RestOptions.PORT, rest.getPort())
        .set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
  }

  private int listen(BindAddress address, GatewaySessions sessions, Configuration settings) {
    String host = address.socket().getAddress().getHostAddress();
    settings.set(RestOptions.ADDRESS, host).set(RestOptions.BIND_ADDRESS, host);
    settings.set(RestOptions.BIND_PORT, Integer.toString(address.socket().getPort()));
    try {
      SqlGatewayRestEndpoint endpoint =
          new SqlGatewayRestEndpoint(settings, new SqlGatewayServiceImpl(sessions));
      parts.push(endpoint::stop);
      endpoint.start();
      return endpoint.getServerAddress().getPort();
    } catch (Exception e) {
      throw address.cannotListen(e);
    }
  }
}
