package dev.skipprflink.sql.serve.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.sql.serve.BearerToken;
import java.util.Base64;
import java.util.Optional;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallInfo;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightMethod;
import org.apache.arrow.flight.FlightServerMiddleware;
import org.apache.arrow.flight.RequestContext;

/**
 * Ends every call that lacks the token, before any of its messages is read. For tools that only ask
 * for a user and a password, the handshake also takes the token as the password of any user.
 */
record TokenCheck(BearerToken token)
    implements FlightServerMiddleware.Factory<TokenCheck.Admitted> {
  private static final String HEADER = "authorization";
  private static final String BASIC = "Basic ";

  /** A handshake's answer tells the client what to send from then on, which is what it has sent. */
  static final class Admitted implements FlightServerMiddleware {
    private final Optional<String> answer;

    private Admitted(Optional<String> answer) {
      this.answer = answer;
    }

    @Override
    public void onBeforeSendingHeaders(CallHeaders headers) {
      answer.ifPresent(value -> headers.insert(HEADER, value));
    }

    @Override
    public void onCallCompleted(CallStatus status) {}

    @Override
    public void onCallErrored(Throwable failure) {}
  }

  @Override
  public Admitted onCallStarted(CallInfo call, CallHeaders headers, RequestContext context) {
    String given = headers.get(HEADER);
    boolean isHandshake = call.method() == FlightMethod.HANDSHAKE;
    String bearer =
        isHandshake ? password(given).map(password -> "Bearer " + password).orElse(given) : given;
    if (!token.admits(bearer)) {
      throw Statuses.of(
          CallStatus.UNAUTHENTICATED,
          "The bearer token is missing or wrong. Send the header 'authorization: Bearer <token>'.");
    }
    return new Admitted(isHandshake ? Optional.of(bearer.strip()) : Optional.empty());
  }

  private static Optional<String> password(String header) {
    if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return Optional.empty();
    }
    try {
      String pair = new String(Base64.getDecoder().decode(header.substring(BASIC.length())), UTF_8);
      return Optional.of(pair.substring(pair.indexOf(':') + 1).strip());
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
