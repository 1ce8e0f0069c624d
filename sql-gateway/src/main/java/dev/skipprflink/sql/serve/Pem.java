package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** One block of a PEM file. */
record Pem(String label, String body) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int LINE = 64;

  /** Text between the blocks, such as OpenSSL's descriptions, is skipped. */
  static List<Pem> blocks(byte[] file) {
    return BLOCK
        .matcher(new String(file, ISO_8859_1))
        .results()
        .map(found -> new Pem(found.group(1), found.group(2)))
        .toList();
  }

  static String text(String label, byte[] der) {
    String lines = Base64.getMimeEncoder(LINE, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
  }

  boolean isEncrypted() {
    return label.startsWith("ENCRYPTED") || body.contains("Proc-Type:");
  }

  /** Throws {@link IllegalArgumentException} if the body is not Base64. */
  byte[] der() {
    return Base64.getDecoder().decode(body.replaceAll("\\s", ""));
  }

  /** The body may be a private key. */
  @Override
  public String toString() {
    return label;
  }
}
