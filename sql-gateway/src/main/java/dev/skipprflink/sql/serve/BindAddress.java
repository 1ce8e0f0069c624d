package dev.skipprflink.sql.serve;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.RootCause;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where an endpoint listens. The host is resolved once, so the address that was judged to be
 * loopback is the one that is bound.
 *
 * @param flag the flag that gave it, for messages
 * @param host as typed; an IPv6 one keeps its brackets
 */
public record BindAddress(String flag, String host, InetSocketAddress socket) {
  private static final Pattern FORM = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  public static BindAddress parse(String flag, String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
      throw new SkipprException(
          flag
              + " takes a host and a port, such as 127.0.0.1:8181 or [::1]:0, not '"
              + text
              + "'.");
    }
    String host = parts.group(1);
    try {
      return new BindAddress(
          flag,
          host,
          new InetSocketAddress(InetAddress.getByName(host), Integer.parseInt(parts.group(2))));
    } catch (UnknownHostException e) {
      throw new SkipprException(
          "The host " + host + " is unknown. Give " + flag + " an address of this machine.", e);
    }
  }

  public boolean isLoopback() {
    return socket.getAddress().isLoopbackAddress();
  }

  public String url(String scheme, int boundPort) {
    return scheme + "://" + host + ":" + boundPort;
  }

  /** Words a failure to bind, by its innermost cause. */
  public SkipprException cannotListen(Throwable failure) {
    Throwable root = RootCause.of(failure);
    String reason = String.valueOf(root.getMessage());
    return new SkipprException(
        "Cannot listen on "
            + this
            + ": "
            + reason
            + (reason.contains("in use")
                ? ". Stop the program that has the port, or give " + flag + " another."
                : ". Give "
                    + flag
                    + " an address of this machine, and a port that this user may open."),
        failure);
  }

  @Override
  public String toString() {
    return host + ":" + socket.getPort();
  }
}
