package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.Environment;
import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.Sha256;
import java.security.MessageDigest;

/**
 * The token that both endpoints demand. Only its digest is kept, so it cannot be logged, and the
 * time of a comparison tells neither its length nor how much of it matches.
 */
public final class BearerToken {
  private static final String SCHEME = "Bearer ";

  private final byte[] digest;

  private BearerToken(String token) {
    this.digest = digest(token);
  }

  /** Space around the value is dropped, since one that came from a file ends in a line break. */
  public static BearerToken from(Environment environment, String variable) {
    if (!variable.matches("[A-Za-z_]\\w*")
        || (variable.matches("\\p{Alnum}{20,}") && environment.get(variable).isEmpty())) {
      // It may be the token itself, so it is not repeated.
      throw new SkipprException(
          "--token-env takes the name of a variable, which must be set to a non-empty bearer token.");
    }
    String token = environment.get(variable).orElse("").strip();
    if (token.isEmpty()) {
      throw new SkipprException(
          variable
              + " must be set to a non-empty bearer token, which clients then send. Make one with:"
              + " openssl rand -hex 32");
    }
    if (!token.matches("[ -~]+")) {
      throw new SkipprException(
          "The token in "
              + variable
              + " cannot be sent in a header. Use printable ASCII characters only.");
    }
    return new BearerToken(token);
  }

  /** Judges the value of an {@code Authorization} header, which is null if there is none. */
  public boolean admits(String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && matches(authorization.substring(SCHEME.length()));
  }

  /** Judges a token that came without the word Bearer. */
  public boolean matches(String token) {
    return MessageDigest.isEqual(digest, digest(token.strip()));
  }

  private static byte[] digest(String token) {
    return Sha256.of(token.getBytes(UTF_8));
  }
}
