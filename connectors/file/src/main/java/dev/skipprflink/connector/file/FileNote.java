package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Span;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * What the position of a file says besides its spans.
 *
 * @param extent for Parquet, how many rows the file has; for a stream, how many of the file's bytes
 *     the records so far stand for
 */
record FileNote(Fingerprint fingerprint, Kind kind, long extent, State state)
    implements Serializable {
  /** How a file is read, and so what its offsets count. The names are stored. */
  enum Kind {
    /** Plain JSON Lines, in parts. Offsets count the file's bytes. */
    LINES,
    /** Plain CSV, likewise. */
    CSV,
    /** From its start, by one reader. Offsets count the bytes once they are unpacked and UTF-8. */
    STREAM,
    /** By row group. Offsets count rows. */
    PARQUET
  }

  /** How far a stream has been read, which its spans cannot tell. The names are stored. */
  enum State {
    BEGUN,
    /** Up to something unfinished, which may lack only a newline. */
    UNENDED,
    /** Up to something that lacks more. */
    WAITING,
    DONE
  }

  static FileNote of(Fingerprint fingerprint, Kind kind, long extent) {
    return new FileNote(fingerprint, kind, extent, State.BEGUN);
  }

  static FileNote fromMap(Map<String, String> note) {
    return new FileNote(
        Fingerprint.fromNote(note),
        Kind.valueOf(note.getOrDefault("kind", Kind.LINES.name())),
        Long.parseLong(note.getOrDefault("extent", "0")),
        State.valueOf(note.getOrDefault("state", State.BEGUN.name())));
  }

  Map<String, String> toMap() {
    Map<String, String> note = new HashMap<>(fingerprint.toNote());
    if (kind != Kind.LINES) {
      note.put("kind", kind.name());
    }
    if (kind == Kind.STREAM || kind == Kind.PARQUET) {
      note.put("extent", Long.toString(extent));
    }
    if (kind == Kind.STREAM) {
      note.put("state", state.name());
    }
    return note;
  }

  /** Whether a position with this note covers all that was fingerprinted. */
  boolean isCoveredBy(Position position) {
    return kind == Kind.STREAM
        ? state == State.DONE
        : position.gapsBelow(kind == Kind.PARQUET ? extent : fingerprint.size()).isEmpty();
  }

  /** How many of a Parquet file's bytes those rows stand for. */
  long bytesOfRows(Span rows) {
    double perRow = (double) fingerprint.size() / extent;
    return Math.round(perRow * rows.to()) - Math.round(perRow * rows.from());
  }
}
