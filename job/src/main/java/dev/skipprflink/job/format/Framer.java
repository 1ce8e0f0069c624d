package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Lines;
import java.util.Optional;

/** Finds where the records in a {@link Window} end, and takes them out of it. */
interface Framer {
  /** Some whole records; none if it takes more bytes to find one. */
  Optional<Lines> whole();

  /**
   * More records, once the input has ended and {@link #whole} has none. What it leaves in the
   * window is unfinished.
   */
  Optional<Lines> rest(Ending ending);

  /** The offset up to which all was given out or needs no reading. Reading can resume there. */
  long offset();

  /** Whether something has begun that has not ended. */
  boolean isUnfinished();
}
