package dev.skipprflink.job.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Tells valid UTF-8 from invalid, by the JDK's own rules. */
public final class Utf8 {
  private static final char REPLACEMENT = '\uFFFD';

  private Utf8() {}

  /** Whether {@code decoded}, which is what the JDK made of these bytes, lost none of them. */
  public static boolean isExact(String decoded, byte[] bytes, int start, int end) {
    if (decoded.indexOf(REPLACEMENT) < 0) {
      return true;
    }
    byte[] encoded = decoded.getBytes(UTF_8);
    return Arrays.equals(encoded, 0, encoded.length, bytes, start, end);
  }
}
