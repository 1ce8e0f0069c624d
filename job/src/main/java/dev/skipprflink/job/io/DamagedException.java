package dev.skipprflink.job.io;

import dev.skipprflink.config.SkipprException;

/** Stored bytes are not as they were written. Nothing is skipped or repaired by guessing. */
public final class DamagedException extends SkipprException {
  private static final long serialVersionUID = 1L;

  public DamagedException(String what, String why) {
    this(what, why, null);
  }

  public DamagedException(String what, String why, Throwable cause) {
    super(
        "Found an integrity check mismatch in "
            + what
            + ": "
            + why
            + ". Restore it from a backup. Rows already in the destination are not affected;"
            + " failing that, delete the pipeline's log folder and run RESET PIPELINE to read the source again.",
        cause);
  }

  private DamagedException(String message) {
    super(message);
  }

  /** A file that is rightly gone, and so needs no restoring. */
  public static DamagedException reclaimed(String what) {
    return new DamagedException(
        "Cannot read "
            + what
            + ": the file is missing, since its rows were delivered or dropped meanwhile. A reader holds them back only while it runs and can write to the log's storage. Run the command again; nothing is lost.");
  }

  /** Refuses a format from a later release, which is not damage. */
  public static void checkVersion(String what, int found, int newestKnown) {
    if (found > newestKnown) {
      throw new SkipprException(
          "Cannot read "
              + what
              + ": it has format version "
              + found
              + ", and this release reads up to "
              + newestKnown
              + ". Upgrade skipprd.");
    }
  }
}
