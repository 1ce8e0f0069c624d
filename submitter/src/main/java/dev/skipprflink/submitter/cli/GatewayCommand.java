package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.gateway.Gateway;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ReadyFile;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.submitter.cluster.QueryCluster;
import dev.skipprflink.submitter.monitor.RestGate;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    description =
        "Run Flink's SQL Gateway over the tables and the log, for its JDBC driver and SQL client.",
    sortOptions = false)
final class GatewayCommand implements Action {

  @Option(
      names = "--bind",
      paramLabel = "<host:port>",
      description = "Where to listen. Port 0 takes a free one. Default: 127.0.0.1:8083.")
  String bind = "127.0.0.1:8083";

  @Option(
      names = "--allow-remote",
      description =
          "Allow another address than loopback. There is no authentication: whoever connects can run any code as this user.")
  boolean allowRemote;

  @Option(
      names = "--ready-file",
      paramLabel = "<file>",
      description = "Write the gateway's addresses to this file, once it listens.")
  Optional<Path> readyFile = Optional.empty();

  @Mixin QueryClusterOption cluster = new QueryClusterOption();

  @Override
  @SuppressWarnings("try") // The ready file only has to exist meanwhile.
  public int run(Invocation invocation) {
    if (cluster.mistake().isPresent()) {
      return invocation.misused(cluster.mistake().get());
    }
    BindAddress address = address();
    invocation.pipelineNames(Optional.empty()); // Refuses a config that has none.
    Pipelines pipelines =
        new Pipelines(
            invocation.config().pipelineNames(), name -> cluster.pipeline(invocation, name));
    BooleanSupplier stop = invocation.shell().stopSignals().get();
    Configuration local = RestGate.forPrograms(FlinkProfiles.local());
    try (QueryCluster remote = cluster.connect();
        Gateway gateway =
            new Gateway(
                address,
                pipelines,
                local,
                Optional.ofNullable(remote).map(QueryCluster::executorSettings));
        ReadyFile ready = announce(invocation, address, gateway.port())) {
      StopSignals.await(stop);
    }
    return ExitCodes.OK;
  }

  private BindAddress address() {
    BindAddress address = BindAddress.parse("--bind", bind);
    if (!address.isLoopback() && !allowRemote) {
      throw new SkipprException(
          "--bind "
              + address
              + " is open to other machines, and the gateway has no authentication: whoever connects can read every table and run any code as this user. Keep it on 127.0.0.1 and use a tunnel, or add --allow-remote.");
    }
    return address;
  }

  /** Null without {@code --ready-file}. */
  private ReadyFile announce(Invocation invocation, BindAddress address, int port) {
    String http = address.url("http", port);
    String jdbc = address.url("jdbc:flink", port);
    String json = "{\"gateway\":\"" + http + "\",\"jdbc\":\"" + jdbc + "\"}";
    ReadyFile ready =
        readyFile
            .map(file -> new ReadyFile(invocation.shell().workingDirectory().resolve(file), json))
            .orElse(null);
    invocation
        .terminal()
        .printError(
            "[skippr] The SQL Gateway listens on "
                + http
                + " ("
                + jdbc
                + "), with no authentication. Press Ctrl-C to stop.");
    return ready;
  }
}
