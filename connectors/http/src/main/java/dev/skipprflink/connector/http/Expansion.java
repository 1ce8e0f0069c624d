package dev.skipprflink.connector.http;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/**
 * Undoes a body's compression ahead of parsing. So its size can be limited, and one that is cut
 * short is refused whole.
 */
final class Expansion {
  /** A compressed file may be compressed again for transport. */
  private static final int MAX_LAYERS = 2;

  private static final int BUFFER_BYTES = 8192;
  private static final Set<String> NOT_SUPPORTED =
      Set.of("br", "compress", "x-compress", "snappy", "lz4");

  private Expansion() {}

  static boolean supports(BodyHeaders headers) {
    return Arrays.stream(headers.contentEncoding().split(",", -1))
        .map(String::strip)
        .noneMatch(NOT_SUPPORTED::contains);
  }

  /** The plain bytes. Damage shows as an {@link IOException}, here or while they are read. */
  static InputStream open(InputStream body, BodyHeaders headers) throws IOException {
    InputStream in =
        headers.contentEncoding().equals("deflate") ? new InflaterInputStream(body) : body;
    for (int layers = 0; layers <= MAX_LAYERS; layers++) {
      in = new BufferedInputStream(in, BUFFER_BYTES);
      in.mark(4);
      String magic = HexFormat.of().formatHex(in.readNBytes(4));
      in.reset();
      if (magic.startsWith("1f8b")) {
        in = new GZIPInputStream(in, BUFFER_BYTES);
      } else {
        return in;
      }
    }
    in.close();
    throw new ZipException("it is compressed more than " + MAX_LAYERS + " times over");
  }
}
