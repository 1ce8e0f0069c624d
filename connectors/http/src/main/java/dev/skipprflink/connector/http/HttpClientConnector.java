package dev.skipprflink.connector.http;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.FormatSettings;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TextOrSecret;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import java.util.Map;
import java.util.Optional;

/** The {@code HttpClient} source: the response to one request, fetched once or again and again. */
public final class HttpClientConnector implements Connector.ForSource {
  /** The block under {@code HttpClient}. */
  public record Settings(
      @Setting(description = "An http or https URL. If it holds a key, give it as a whole ${NAME}.")
          TextOrSecret url,
      @Setting(description = "GET, POST or PUT; anything else acts as GET.", defaultValue = "GET")
          String method,
      @Setting(
              description = "Request headers; each value is a text or a whole ${NAME}.",
              defaultValue = "{}")
          Map<String, TextOrSecret> headers,
      @Setting(description = "The request's body, sent as it is.") Optional<TextOrSecret> body,
      @Setting(description = "How to log in.", defaultValue = "{}") Auth auth,
      @Setting(
              description =
                  "Seconds between requests; by default the pipeline's sync_frequency_seconds.",
              min = 1)
          Optional<Integer> scrapeIntervalSeconds,
      @Setting(
              description = "Seconds allowed for the request and the whole response.",
              defaultValue = "5",
              min = 1)
          int scrapeTimeoutSeconds,
      @Setting(description = "How to read the response.", inline = true) FormatSettings format,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "A response is committed whole.", inert = true)
          Optional<Long> batchSizeSeconds)
      implements ConnectorSettings {
    @Override
    public Optional<String> unsupported() {
      return Optional.of("connector 'HttpClient'");
    }
  }

  /** The block under {@code auth}. */
  public record Auth(
      @Setting(description = "bearer or basic; anything else sends no credentials.")
          Optional<String> strategy,
      @Setting(description = "The user, for basic.") Optional<TextOrSecret> user,
      @Setting(description = "The password, for basic.") Optional<Secret> password,
      @Setting(description = "The token, for bearer.") Optional<Secret> token) {}

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "HttpClient", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    throw new SkipprException("HttpClient is not supported yet.");
  }
}
