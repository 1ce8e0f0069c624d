package dev.skipprflink.connector.file;

import dev.skipprflink.job.format.Ending;
import java.time.Clock;
import java.time.Duration;

/** Judges by how long a file has not changed whether more of it will come. */
record Patience(Clock clock, boolean once) {
  /** After this long, what is unfinished is taken for broken. */
  static final Duration FOR_UNFINISHED = Duration.ofHours(1);

  /** After this long, a last CSV line is taken to lack nothing but its newline. */
  static final Duration FOR_NEWLINE = Duration.ofSeconds(30);

  /**
   * A single pass cannot come back to a file, so to it a file is quiet unless it is seen to grow.
   *
   * @param seenMillis when it was first listed as it is, since its own time may be another clock's
   */
  Ending of(ListedFile file, long seenMillis, boolean grewSinceListing) {
    long quietMillis = quietMillis(file, seenMillis);
    if (grewSinceListing) {
      return Ending.GROWING;
    } else if (quietMillis >= FOR_UNFINISHED.toMillis()) {
      return Ending.FINISHED;
    }
    return once || quietMillis >= FOR_NEWLINE.toMillis() ? Ending.QUIET : Ending.GROWING;
  }

  /** Whether a writer may well be at it still. */
  boolean isFresh(ListedFile file, long seenMillis) {
    return quietMillis(file, seenMillis) < FOR_NEWLINE.toMillis();
  }

  private long quietMillis(ListedFile file, long seenMillis) {
    return clock.millis() - Math.min(seenMillis, file.modifiedMicros() / 1000);
  }
}
