package dev.skipprflink.connector.http;

import java.io.Serializable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and port. An IPv6 host keeps its brackets. */
record ListenAddress(String host, int port) implements Serializable {
  private static final Pattern FORM = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  static Optional<ListenAddress> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    return parts.matches() && Integer.parseInt(parts.group(2)) <= MAX_PORT
        ? Optional.of(new ListenAddress(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
