package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.io.Sha256;
import java.util.HexFormat;

/** Short, stable names for texts. */
public final class Hashes {
  private Hashes() {}

  /** The first bytes of the text's SHA-256. */
  public static String hex(String text, int bytes) {
    return HexFormat.of().formatHex(Sha256.of(text.getBytes(UTF_8)), 0, bytes);
  }
}
