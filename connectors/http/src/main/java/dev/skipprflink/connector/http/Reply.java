package dev.skipprflink.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;

/** An answer of the server. Only after a 200 or a 503 can any of the request have landed. */
record Reply(int status, String text, Map<String, String> headers) {
  private static final Map<String, String> RETRY = Map.of("Retry-After", "1");

  static final Reply COMMITTED = new Reply(200, "Committed.", Map.of());
  static final Reply EMPTY = bad("The body is empty.");
  static final Reply MALFORMED =
      bad("This is not a well-formed HTTP request, or its headers are too long.");
  static final Reply UNAUTHORIZED =
      new Reply(
          401,
          "Send the token in the header Authorization: Bearer.",
          Map.of("WWW-Authenticate", "Bearer"));
  static final Reply NOT_FOUND = new Reply(404, "Nothing is served at this path.", Map.of());
  static final Reply NOT_POST = new Reply(405, "Only POST is accepted.", Map.of("Allow", "POST"));
  static final Reply TOO_SLOW =
      new Reply(408, "The body took longer than request_timeout_seconds.", Map.of());
  static final Reply UNKNOWN_ENCODING =
      new Reply(415, "Content-Encoding must be gzip, zstd or deflate.", Map.of());
  static final Reply BUSY = new Reply(429, "Too much is in flight. Send this again.", RETRY);
  static final Reply STOPPED =
      new Reply(
          503, "The pipeline stopped before it could confirm this request. Send it again.", RETRY);

  static Reply bad(String text) {
    return new Reply(400, text, Map.of());
  }

  static Reply tooLarge(Limits limits) {
    return new Reply(
        413,
        "The body is, or expands to, more than max_body_bytes ("
            + limits.bodyBytes()
            + "). Send it in parts.",
        Map.of());
  }

  FullHttpResponse toResponse() {
    byte[] body = (text + "\n").getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set("Content-Type", "text/plain; charset=utf-8")
        .setInt("Content-Length", body.length);
    headers.forEach(response.headers()::set);
    return response;
  }
}
