package dev.skipprflink.connector.http;

import dev.skipprflink.job.format.Input;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.InflaterInputStream;

/**
 * Undoes a body's compression ahead of parsing. So its size can be limited, and one that is cut
 * short is refused whole.
 */
final class Expansion {
  private static final Set<String> NOT_SUPPORTED =
      Set.of("br", "compress", "x-compress", "snappy", "lz4");

  /** The body, or an archive inside it, expands to more than the limit. */
  static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private Expansion() {}

  /** Senders write all sorts of things into this header, so only known compressions are refused. */
  static boolean supports(BodyHeaders headers) {
    return Arrays.stream(headers.contentEncoding().split(",", -1))
        .map(String::strip)
        .noneMatch(NOT_SUPPORTED::contains);
  }

  /** The plain bytes. Damage shows as an {@link IOException}, here or while they are read. */
  static InputStream open(InputStream body, BodyHeaders headers, long limit) throws IOException {
    InputStream in =
        headers.contentEncoding().equals("deflate")
            ? new Limited(new InflaterInputStream(body), limit)
            : body;
    return new Limited(Input.unpacked(in, layer -> new Limited(layer, limit)), limit);
  }

  private static final class Limited extends FilterInputStream {
    private long room;

    Limited(InputStream in, long limit) {
      super(in);
      room = limit;
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      take(next < 0 ? 0 : 1);
      return next;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      take(Math.max(count, 0));
      return count;
    }

    /** The body is all here. Saying so keeps its reader from cutting chunks short. */
    @Override
    public int available() {
      return 1;
    }

    private void take(int count) throws TooLargeException {
      room -= count;
      if (room < 0) {
        throw new TooLargeException();
      }
    }
  }
}
