package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Span;
import java.net.URI;
import java.nio.file.Path;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;

/**
 * The lines of a file that <em>start</em> within a span. Its ends may fall anywhere: the last line
 * is read to its end, and the next split skips that far.
 */
final class LineSplit extends FileSourceSplit {
  private static final long serialVersionUID = 1L;

  private final URI file;
  private final String key;
  private final Fingerprint fingerprint;
  private final Span unread;

  /** {@code unread} is the run of whole lines that {@code span} is cut from. */
  LineSplit(URI file, String key, Fingerprint fingerprint, Span unread, Span span) {
    super(
        key + "@" + span.from(),
        new org.apache.flink.core.fs.Path(file),
        span.from(),
        span.length(),
        fingerprint.modifiedMicros() / 1000,
        fingerprint.size());
    this.file = file;
    this.key = key;
    this.fingerprint = fingerprint;
    this.unread = unread;
  }

  /** Flink's own form of the path does not keep every legal name. */
  Path file() {
    return Path.of(file);
  }

  String key() {
    return key;
  }

  Fingerprint fingerprint() {
    return fingerprint;
  }

  Span unread() {
    return unread;
  }

  /** A reader asks for this at each barrier. The log holds the positions, so it is never stored. */
  @Override
  public LineSplit updateWithCheckpointedPosition(CheckpointedPosition position) {
    return this;
  }

  LineSplit narrowedTo(Span span) {
    return new LineSplit(file, key, fingerprint, unread, span);
  }
}
