package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Lines;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** The records of a payload, about a megabyte at a time. */
public interface PayloadReader extends Closeable {
  /** The next records. It waits for input only while it has no whole record to give. */
  Optional<Lines> next() throws IOException;

  /** The offset after all that was given so far. Every record's own offset is below it. */
  long offset();
}
