package dev.skipprflink.connector.iceberg.rest;

import dev.skipprflink.config.Secret;
import dev.skipprflink.config.TextOrSecret;
import dev.skipprflink.connector.aws.Aws;
import dev.skipprflink.job.connector.TaskEnvironment;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;

/** How to reach a REST catalog. It travels in job graphs, so its secrets are references. */
public record RestPlace(
    String uri,
    Map<String, TextOrSecret> properties,
    StorageAccess access,
    TaskEnvironment environment,
    Aws aws)
    implements Serializable {

  private static final Map<String, String> DEFAULTS =
      Map.of(
          // Iceberg's five would take half a minute, and the job tries again anyway.
          "rest.client.max-retries",
          "2",
          "rest.client.connection-timeout-ms",
          "10000",
          "rest.client.socket-timeout-ms",
          "120000",
          RESTCatalogProperties.METRICS_REPORTING_ENABLED,
          "false",
          RESTCatalogProperties.TABLE_CACHE_MAX_ENTRIES,
          "0",
          // Every OAuth server renews a token for the credential; few exchange the old token.
          OAuth2Properties.TOKEN_EXCHANGE_ENABLED,
          "false");

  /** The token that a credential is exchanged for is known only to Iceberg's client. */
  private static final Pattern ISSUED_TOKEN =
      Pattern.compile("(?<=Bearer )[\\w.~+/=-]{16,}|\\beyJ[\\w-]+\\.[\\w.-]+");

  public static RestPlace of(
      String uri,
      Map<String, TextOrSecret> properties,
      StorageAccess access,
      TaskEnvironment environment) {
    List<String> secrets =
        properties.values().stream()
            .filter(Secret.class::isInstance)
            .map(value -> ((Secret) value).variable())
            .toList();
    return new RestPlace(
        uri,
        Map.copyOf(properties),
        access,
        environment.needingSecrets(secrets),
        Aws.of(environment));
  }

  /** The properties for Iceberg's client. They hold the secrets' values. */
  Map<String, String> resolved() {
    Map<String, String> all = new HashMap<>(DEFAULTS);
    access.delegation().ifPresent(asked -> all.put("header.X-Iceberg-Access-Delegation", asked));
    if (hasCredential() || properties.containsKey(OAuth2Properties.TOKEN)) {
      all.put(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2);
      all.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, String.valueOf(hasCredential()));
    }
    // A secret that came from a file often ends in a line break.
    properties.forEach((name, value) -> all.put(name, environment.resolve(value).strip()));
    all.put(CatalogProperties.URI, uri);
    return all;
  }

  boolean hasCredential() {
    return properties.containsKey(OAuth2Properties.CREDENTIAL);
  }

  /** The text, less any secret that a server has quoted back. */
  String withoutSecrets(String text) {
    String clean = text;
    for (TextOrSecret value : properties.values()) {
      if (value instanceof Secret) {
        String secret = environment.resolve(value).strip();
        for (String part : List.of(secret, secret.substring(secret.indexOf(':') + 1))) {
          clean = part.isEmpty() ? clean : clean.replace(part, value.toString());
        }
      }
    }
    return ISSUED_TOKEN.matcher(clean).replaceAll("<token>");
  }
}
