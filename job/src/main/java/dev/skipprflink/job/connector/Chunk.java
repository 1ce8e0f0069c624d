package dev.skipprflink.job.connector;

import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.log.Position;

/** Records as a source read them, with the position that they, and only they, cover. */
public record Chunk(Lines lines, Position position) {
  /** The key of the position in the log. */
  public String key() {
    return lines.offsetKey();
  }
}
