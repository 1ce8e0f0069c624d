package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Reads a stream in any of the formats. */
public final class Payloads {
  private Payloads() {}

  /**
   * A reader that owns the stream. What is malformed comes out as records that will be deadletters.
   * An {@link IOException} is always the stream's own.
   */
  public static PayloadReader open(InputStream in, Payload payload, ReadOptions options) {
    return new PayloadReader() {
      private long offset = payload.offset();

      @Override
      public Optional<Lines> next() throws IOException {
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
          read.write(next);
          if (next == '\n' && (read.size() >= 1 << 20 || in.available() == 0)) {
            break;
          }
        }
        Lines lines =
            new Lines(
                payload.uri(),
                payload.key(),
                offset,
                read.toByteArray(),
                read.size(),
                JsonLayout.LINES);
        offset += read.size();
        return Optional.of(lines).filter(any -> any.length() > 0);
      }

      @Override
      public long offset() {
        return offset;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
