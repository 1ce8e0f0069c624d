package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.serve.BearerToken;
import dev.skipprflink.sql.serve.BindAddress;
import dev.skipprflink.sql.serve.ReadyFile;
import dev.skipprflink.sql.serve.ServedLake;
import dev.skipprflink.sql.serve.TlsFiles;
import dev.skipprflink.sql.serve.flight.FlightEndpoint;
import dev.skipprflink.sql.serve.rest.RestEndpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the Iceberg tables over Iceberg REST and Flight SQL.",
    sortOptions = false)
final class ServeCommand implements Action {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

  @Option(
      names = "--rest-bind",
      paramLabel = "<host:port>",
      description =
          "The address of Iceberg REST. Port 0 picks a free one. Default: 127.0.0.1:8181.")
  String restBind = "127.0.0.1:8181";

  @Option(
      names = "--flight-bind",
      paramLabel = "<host:port>",
      description = "The address of Flight SQL. Default: 127.0.0.1:8815.")
  String flightBind = "127.0.0.1:8815";

  @Option(
      names = "--token-env",
      paramLabel = "<name>",
      description = "The variable that holds the bearer token. Default: SKIPPRLAKE_TOKEN.")
  String tokenVariable = "SKIPPRLAKE_TOKEN";

  @Option(
      names = "--tls-cert",
      paramLabel = "<file>",
      description = "The certificate and its chain, as PEM. Needed for any address but loopback.")
  Optional<Path> certificate = Optional.empty();

  @Option(names = "--tls-key", paramLabel = "<file>", description = "Its private key, as PEM.")
  Optional<Path> key = Optional.empty();

  @Option(
      names = "--ready-file",
      paramLabel = "<file>",
      description = "Write both URLs to this file, once both listen.")
  Optional<Path> readyFile = Optional.empty();

  @Option(
      names = "--live",
      description = "Let Flight SQL also see the rows that are only in the log.")
  boolean live;

  @Override
  public int run(Invocation invocation) {
    BooleanSupplier signalled = invocation.shell().stopSignals().get();
    Path folder = invocation.shell().workingDirectory();
    BearerToken token = BearerToken.from(invocation.config().environment(), tokenVariable);
    BindAddress restAddress = BindAddress.parse("--rest-bind", restBind);
    BindAddress flightAddress = BindAddress.parse("--flight-bind", flightBind);
    Optional<TlsFiles> tls = tls(folder, List.of(restAddress, flightAddress));
    ServedLake lake =
        ServedLake.of(
            invocation.config().pipelineNames().stream().map(invocation::pipeline).toList());
    lake.probe();

    FlightEndpoint.Settings settings =
        new FlightEndpoint.Settings(lake, live, FlinkProfiles.local(), version());
    try (RestEndpoint rest = new RestEndpoint(lake, restAddress, token, tls);
        FlightEndpoint flight = FlightEndpoint.start(flightAddress, token, tls, settings)) {
      String flightUrl = flightAddress.url(tls.isPresent() ? "grpc+tls" : "grpc", flight.port());
      Optional<ReadyFile> ready =
          readyFile.map(file -> new ReadyFile(folder.resolve(file), rest.url(), flightUrl));
      invocation.terminal().println("Iceberg REST  " + rest.url() + "\nFlight SQL    " + flightUrl);
      invocation.terminal().hint("Press Ctrl-C to stop.");
      StopSignals.await(signalled);
      ready.ifPresent(ReadyFile::close);
    }
    return ExitCodes.OK;
  }

  private Optional<TlsFiles> tls(Path folder, List<BindAddress> addresses) {
    if (certificate.isPresent() != key.isPresent()) {
      throw new SkipprException(
          "--tls-cert and --tls-key are required together. One file may be given to both.");
    }
    if (certificate.isEmpty()) {
      for (BindAddress address : addresses) {
        if (!address.isLoopback()) {
          throw new SkipprException(
              address.flag()
                  + " "
                  + address
                  + " is not loopback, so it requires --tls-cert and --tls-key. Without them the"
                  + " token would cross the network in the clear.");
        }
      }
      return Optional.empty();
    }
    TlsFiles tls = TlsFiles.read(folder.resolve(certificate.get()), folder.resolve(key.get()));
    if (tls.expiry().isBefore(Instant.now())) {
      LOG.warn(
          "The certificate in {} expired at {}, so clients will refuse it.",
          certificate.get(),
          tls.expiry());
    }
    return Optional.of(tls);
  }

  private static String version() {
    try {
      return new Skipprd.Version().getVersion()[0].replaceFirst("^\\D+", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
