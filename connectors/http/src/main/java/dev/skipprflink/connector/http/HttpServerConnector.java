package dev.skipprflink.connector.http;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.FormatSettings;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import dev.skipprflink.job.format.ReadOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The {@code HttpServer} source: the bodies that clients post. */
public final class HttpServerConnector implements Connector.ForSource {
  /** The block under {@code HttpServer}. */
  public record Settings(
      @Setting(
              description = "The host and port to listen on, for plain HTTP.",
              defaultValue = "0.0.0.0:8080")
          String listenAddress,
      @Setting(description = "The path that accepts POST.", defaultValue = "/") String path,
      @Setting(
              description =
                  "If set, a request needs the header Authorization: Bearer and this token.")
          Optional<Secret> authToken,
      @Setting(
              description = "A body that is larger, or expands to more, gets 413.",
              defaultValue = "16777216",
              min = 1,
              max = 1 << 30)
          int maxBodyBytes,
      @Setting(
              description = "Seconds that a client has for its headers, and again for its body.",
              defaultValue = "30",
              min = 1)
          int requestTimeoutSeconds,
      @Setting(
              description = "sync --once ends after this many seconds without a request.",
              defaultValue = "60",
              min = 1,
              variable = "SKIPPR_RUNTIME_ONCE_IDLE_TIMEOUT_SECONDS")
          int onceIdleTimeoutSeconds,
      @Setting(description = "How to read the bodies.", inline = true) FormatSettings format,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "Requests are committed as they come.", inert = true)
          Optional<Long> batchSizeSeconds)
      implements ConnectorSettings {
    @Override
    public Optional<String> unsupported() {
      return format.unsupported();
    }

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (ListenAddress.parse(listenAddress).isEmpty()) {
        problem.accept(
            "listen_address", "listen_address must be a host and a port, such as 127.0.0.1:8080");
      }
      if (!path.startsWith("/") || path.contains("?")) {
        problem.accept("path", "path must start with / and have no query, such as /events");
      }
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "HttpServer", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    return new HttpServerSource(
        ListenAddress.parse(settings.listenAddress()).orElseThrow(),
        settings.path(),
        settings.authToken().orElse(null),
        Limits.of(settings.maxBodyBytes(), Duration.ofSeconds(settings.requestTimeoutSeconds())),
        Duration.ofSeconds(settings.onceIdleTimeoutSeconds()),
        ReadOptions.of(settings.format(), context.transform()),
        context.environment());
  }
}
