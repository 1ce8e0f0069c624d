package dev.skipprflink.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.io.Sha256;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Optional;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;

/** Judges a request by its head, before any of its body is kept. */
final class Gate {
  private static final String BEARER = "Bearer ";

  private final String path;
  private final Optional<byte[]> tokenDigest;
  private final Limits limits;

  Gate(String path, Optional<String> token, Limits limits) {
    this.path = path;
    this.tokenDigest = token.map(text -> Sha256.of(text.strip().getBytes(UTF_8)));
    this.limits = limits;
  }

  static BodyHeaders bodyHeaders(HttpRequest head) {
    return new BodyHeaders(
        head.headers().get("Content-Type", ""),
        String.join(",", head.headers().getAll("Content-Encoding")));
  }

  Optional<Reply> refusal(HttpRequest head) {
    if (head.decoderResult().isFailure()) {
      return Optional.of(Reply.MALFORMED);
    } else if (!isOurPath(head.uri())) {
      return Optional.of(Reply.NOT_FOUND);
    } else if (!head.method().equals(HttpMethod.POST)) {
      return Optional.of(Reply.NOT_POST);
    } else if (!isAuthorized(head.headers().get("Authorization", ""))) {
      return Optional.of(Reply.UNAUTHORIZED);
    } else if (HttpUtil.getContentLength(head, 0L) > limits.bodyBytes()) {
      return Optional.of(Reply.tooLarge(limits));
    }
    return Expansion.supports(bodyHeaders(head))
        ? Optional.empty()
        : Optional.of(Reply.UNKNOWN_ENCODING);
  }

  private boolean isOurPath(String target) {
    String asked = target.split("\\?", 2)[0];
    try {
      return asked.equals(path)
          || (!asked.startsWith("//") && path.equals(URI.create(asked).getPath()));
    } catch (IllegalArgumentException notAPath) {
      return false;
    }
  }

  /**
   * Digests are compared, so the time tells neither the token's length nor how much of it matches.
   */
  private boolean isAuthorized(String header) {
    if (tokenDigest.isEmpty()) {
      return true;
    }
    return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(
            tokenDigest.get(),
            Sha256.of(
                header.substring(BEARER.length()).strip().getBytes(StandardCharsets.ISO_8859_1)));
  }
}
