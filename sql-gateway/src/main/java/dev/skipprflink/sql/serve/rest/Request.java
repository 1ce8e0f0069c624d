package dev.skipprflink.sql.serve.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;

/** A request, decoded. Its path is split first, so an encoded slash stays within its name. */
final class Request {
  private static final int NAMESPACE_SEGMENT = 2;
  private static final int TABLE_SEGMENT = 4;

  private final String method;
  private final List<String> path;
  private final Map<String, String> query;
  private final byte[] body;

  private Request(String method, List<String> path, Map<String, String> query, byte[] body) {
    this.method = method;
    this.path = path;
    this.query = query;
    this.body = body;
  }

  static Request of(HttpExchange exchange, byte[] body) {
    // Iceberg's Java client has long written a space as a plus, and never leaves a real plus bare.
    boolean plusIsSpace =
        String.valueOf(exchange.getRequestHeaders().getFirst("X-Client-Version"))
            .startsWith("Apache Iceberg");
    List<String> path =
        Arrays.stream(exchange.getRequestURI().getRawPath().split("/", -1))
            .filter(segment -> !segment.isEmpty())
            .map(segment -> decode(plusIsSpace ? segment : segment.replace("+", "%2B")))
            .toList();
    Map<String, String> query = new HashMap<>();
    for (String pair :
        Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(decode(parts[0]), parts.length == 1 ? "" : decode(parts[1]));
    }
    return new Request(exchange.getRequestMethod(), path, query, body);
  }

  String method() {
    return method;
  }

  /** Whether the path fits one of the specification's, such as {@code /v1/{prefix}/namespaces}. */
  boolean isFor(String template) {
    String[] wanted = template.replace("/{prefix}", "").substring(1).split("/", -1);
    if (wanted.length != path.size()) {
      return false;
    }
    for (int index = 0; index < wanted.length; index++) {
      if (!wanted[index].startsWith("{") && !wanted[index].equals(path.get(index))) {
        return false;
      }
    }
    return true;
  }

  Namespace namespace() {
    return levels(path.get(NAMESPACE_SEGMENT));
  }

  TableIdentifier table() {
    return TableIdentifier.of(namespace(), path.get(TABLE_SEGMENT));
  }

  /** Some clients encode this parameter twice. */
  Namespace parent() {
    return parameter("parent")
        .filter(parent -> !parent.isEmpty())
        .map(parent -> levels(parent.replace("%1F", "\u001f")))
        .orElse(Namespace.empty());
  }

  Optional<String> parameter(String name) {
    return Optional.ofNullable(query.get(name));
  }

  <T extends RESTRequest> T body(Class<T> type) {
    return RestJson.read(body, type);
  }

  private static Namespace levels(String joined) {
    return Namespace.of(joined.split("\u001f", -1));
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, UTF_8);
  }
}
