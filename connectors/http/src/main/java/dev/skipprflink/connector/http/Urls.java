package dev.skipprflink.connector.http;

import dev.skipprflink.config.TextOrSecret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** URLs may hold keys, so no message here or from the JDK may quote one. */
final class Urls {
  static final String EXPECTED =
      "must be an http:// or https:// URL with a host, and with spaces and the like percent-encoded";

  private static final int MAX_PORT = 65_535;

  private static final Pattern EXTENSION =
      Pattern.compile("(?i)\\.(jsonl?|ndjson|csv|tsv|parquet)(\\.gz|\\.zst)?$");

  private Urls() {}

  static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text.strip())).filter(Urls::isHttp);
    } catch (URISyntaxException quotesTheUrl) {
      return Optional.empty();
    }
  }

  /** Where a {@code Location} header leads from this URL. */
  static Optional<URI> follow(URI from, String location) {
    try {
      // URI.resolve follows an older standard, in which a bare query drops the last path segment.
      String reference = location.startsWith("?") ? from.getRawPath() + location : location;
      return Optional.of(from.resolve(new URI(reference.replace(" ", "%20")))).filter(Urls::isHttp);
    } catch (URISyntaxException quotesTheUrl) {
      return Optional.empty();
    }
  }

  /** For messages and deadletters: a reference as written, a literal without user and query. */
  static String shown(TextOrSecret url) {
    if (url instanceof TextOrSecret.Literal literal) {
      URI uri = parse(literal.text()).orElseThrow();
      return uri.getScheme()
          + "://"
          + uri.getHost()
          + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
          + uri.getRawPath();
    }
    return url.toString();
  }

  static boolean sameOrigin(URI one, URI other) {
    return isSecure(one) == isSecure(other)
        && one.getHost().equalsIgnoreCase(other.getHost())
        && port(one) == port(other);
  }

  static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }

  /** A name with the path's extension, if that names a format, and nothing else of the path. */
  static String fileName(URI uri) {
    Matcher extension = EXTENSION.matcher(uri.getRawPath());
    return extension.find() ? "body" + extension.group() : "";
  }

  private static int port(URI uri) {
    if (uri.getPort() >= 0) {
      return uri.getPort();
    }
    return isSecure(uri) ? 443 : 80;
  }

  private static boolean isHttp(URI uri) {
    return (isSecure(uri) || "http".equalsIgnoreCase(uri.getScheme()))
        && uri.getHost() != null
        && uri.getPort() <= MAX_PORT;
  }
}
