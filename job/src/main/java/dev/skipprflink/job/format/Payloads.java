package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Lines;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Optional;

/** Reads a stream in any of the formats. */
public final class Payloads {
  private static final Notices NOTICES = new Notices();

  private Payloads() {}

  /**
   * A reader that owns the stream. What is malformed comes out as records that will be deadletters.
   * An {@link IOException} is always the stream's own.
   */
  public static PayloadReader open(InputStream in, Payload payload, ReadOptions options) {
    return new PayloadReader() {
      private PayloadReader records;
      private long offset = payload.offset();

      @Override
      public Optional<Lines> next() throws IOException {
        if (records == null) {
          Window window = new Window(in, payload, !(in instanceof ByteArrayInputStream), 0);
          records =
              Input.open(window, options)
                  .read(payload.offset(), Ending.FINISHED, NOTICES.about(payload.uri()));
        }
        Optional<Lines> lines = records.next();
        // The deadletter that says an input was cut may hold no bytes, yet needs an offset.
        lines.ifPresent(any -> offset = Math.max(records.offset(), any.offset() + 1));
        return lines;
      }

      @Override
      public long offset() {
        return offset;
      }

      @Override
      public void close() throws IOException {
        Objects.<Closeable>requireNonNullElse(records, in).close();
      }
    };
  }
}
