package dev.skipprflink.connector.file;

import dev.skipprflink.job.format.Ending;
import dev.skipprflink.job.format.Format;
import dev.skipprflink.job.log.Span;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;

/**
 * Whole records of one file, for one reader.
 *
 * @param uri of the file; no other text keeps every legal name
 * @param span the offsets to read. Where a stream ends is not known, so its span is empty.
 * @param scanFrom where a record is known to start, at or before the span
 */
record FilePart(
    String uri, String key, FileNote note, Format format, Span span, long scanFrom, Ending ending)
    implements Serializable {
  Path file() {
    return Path.of(URI.create(uri));
  }

  /** How many of the file's bytes it stands for. */
  long bytes() {
    return switch (note.kind()) {
      case LINES, CSV -> span.length();
      case STREAM -> note.fingerprint().size() - note.extent();
      case PARQUET -> note.bytesOfRows(span);
    };
  }
}
