package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.sql.serve.BearerToken;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.serve.TlsFiles;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.FlightServerMiddleware;
import org.apache.arrow.flight.Location;
import org.apache.flink.configuration.Configuration;

/** Answers queries of the lake over Flight SQL. Flink starts with the first, and stays warm. */
public final class FlightEndpoint implements AutoCloseable {
  /** Room for the longest statement, twice: a request to cancel holds it so. */
  private static final int MAX_REQUEST_BYTES = 8 * ReadOnlySql.MAX_LENGTH;

  private static final int MAX_HEADER_BYTES = 16 << 10;

  /** How much of a result may wait to be sent, before its query is held back. */
  private static final int BUFFERED_BYTES = 2 << 20;

  /** gRPC prints a stack trace when a client drops its connection. A logger is held weakly. */
  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  /**
   * What is served.
   *
   * @param live whether ingest's tables include the rows that are only in the log
   * @param flink the settings of the clusters in this process that run the queries
   * @param version the product's, which clients may ask for
   */
  public record Settings(ServedLake lake, boolean live, Configuration flink, String version) {}

  private final FlightServer server;
  private final Queries queries;

  private FlightEndpoint(FlightServer server, Queries queries) {
    this.server = server;
    this.queries = queries;
  }

  /** It listens when this returns. */
  public static FlightEndpoint start(
      BindAddress address, BearerToken token, Optional<TlsFiles> tls, Settings settings) {
    return start(address, token, tls, settings, QueryLimits.DEFAULT);
  }

  public static FlightEndpoint start(
      BindAddress address,
      BearerToken token,
      Optional<TlsFiles> tls,
      Settings settings,
      QueryLimits limits) {
    GRPC_LOG.setLevel(Level.OFF);
    Supplier<LakeTables> tables = () -> new LakeTables(settings.lake(), settings.live());
    Queries queries = new Queries(tables, settings.flink(), limits);
    String host = address.socket().getAddress().getHostAddress();
    int port = address.socket().getPort();
    FlightServer.Builder builder =
        FlightServer.builder(
                RowBatch.ALLOCATOR,
                tls.isPresent()
                    ? Location.forGrpcTls(host, port)
                    : Location.forGrpcInsecure(host, port),
                new LakeProducer(tables, queries, new ServerInfo(settings.version())))
            .middleware(FlightServerMiddleware.Key.of("token"), new TokenCheck(token))
            .maxInboundMessageSize(MAX_REQUEST_BYTES)
            .setMaxHeaderListSize(MAX_HEADER_BYTES)
            .backpressureThreshold(BUFFERED_BYTES);
    try {
      if (tls.isPresent()) {
        builder.useTls(tls.get().chainPem(), tls.get().keyPem());
      }
      return new FlightEndpoint(builder.build().start(), queries);
    } catch (IOException e) {
      throw address.cannotListen(e);
    }
  }

  /** The one that is bound. */
  public int port() {
    return server.getPort();
  }

  /** Ends the queries that run, and tells their clients. */
  @Override
  public void close() {
    queries.close();
    try {
      server.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
