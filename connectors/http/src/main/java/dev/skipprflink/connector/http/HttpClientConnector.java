package dev.skipprflink.connector.http;

import dev.skipprflink.config.CheckedSettings;
import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.FormatSettings;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Secret;
import dev.skipprflink.config.Setting;
import dev.skipprflink.config.TextOrSecret;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import dev.skipprflink.job.format.ReadOptions;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code HttpClient} source: the response to one request, fetched once or again and again. */
public final class HttpClientConnector implements Connector.ForSource {
  private static final Logger LOG = LoggerFactory.getLogger(HttpClientConnector.class);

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
      return format.unsupported();
    }

    @Override
    public void check(BiConsumer<String, String> problem) {
      if (url instanceof TextOrSecret.Literal literal) {
        if (literal.text().contains("${")) {
          problem.accept(
              "url", "a ${NAME} must be the whole value; put the whole URL in the variable");
        } else if (Urls.parse(literal.text()).isEmpty()) {
          problem.accept("url", "url " + Urls.EXPECTED);
        }
      }
      headers.forEach(
          (name, value) -> {
            if (!canSend(name)) {
              problem.accept(
                  "headers." + name,
                  "this is not a header's name, or is one that only the HTTP client may set");
            } else if (value instanceof TextOrSecret.Literal literal
                && literal.text().contains("${")) {
              problem.accept(
                  "headers." + name,
                  "a ${NAME} must be the whole value; put all of it in the variable, or use auth");
            }
          });
    }

    private static boolean canSend(String header) {
      try {
        HttpRequest.newBuilder().header(header, "value");
        return true;
      } catch (IllegalArgumentException e) {
        return false;
      }
    }
  }

  /** The block under {@code auth}. */
  public record Auth(
      @Setting(description = "bearer or basic; anything else sends no credentials.")
          Optional<String> strategy,
      @Setting(description = "The user, for basic.") Optional<TextOrSecret> user,
      @Setting(description = "The password, for basic.") Optional<Secret> password,
      @Setting(description = "The token, for bearer.") Optional<Secret> token)
      implements CheckedSettings {
    @Override
    public void check(BiConsumer<String, String> problem) {
      if (is("bearer") && token.isEmpty()) {
        problem.accept("strategy", "the strategy bearer needs auth.token");
      }
      if (is("basic") && user.isEmpty()) {
        problem.accept("strategy", "the strategy basic needs auth.user");
      }
    }

    private Optional<RequestPlan.Login> login() {
      if (is("basic")) {
        return Optional.of(
            new RequestPlan.Basic(
                user.orElseThrow(),
                password.map(TextOrSecret.class::cast).orElse(new TextOrSecret.Literal(""))));
      }
      if (is("bearer")) {
        return token.map(RequestPlan.Bearer::new);
      }
      if (token.isPresent() || password.isPresent()) {
        LOG.warn(
            "HttpClient sends no credentials, since auth.strategy is neither bearer nor basic.");
      }
      return Optional.empty();
    }

    private boolean is(String name) {
      return strategy.filter(name::equalsIgnoreCase).isPresent();
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "HttpClient", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    Settings settings = (Settings) given;
    RequestPlan request =
        new RequestPlan(
            settings.url(),
            method(settings.method()),
            settings.headers(),
            settings.body().orElse(null),
            settings.auth().login().orElse(null),
            Duration.ofSeconds(settings.scrapeTimeoutSeconds()),
            context.environment());
    return new HttpClientSource(
        request,
        ReadOptions.of(settings.format(), context.transform()),
        settings
            .scrapeIntervalSeconds()
            .map(Duration::ofSeconds)
            .orElse(Collections.max(List.of(context.syncFrequency(), Duration.ofSeconds(1)))),
        "");
  }

  private static String method(String written) {
    String method = written.toUpperCase(Locale.ROOT);
    if (Set.of("GET", "POST", "PUT").contains(method)) {
      return method;
    }
    LOG.warn("HttpClient sends GET, since method is none of GET, POST and PUT.");
    return "GET";
  }
}
