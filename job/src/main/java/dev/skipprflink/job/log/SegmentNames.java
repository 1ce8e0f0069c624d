package dev.skipprflink.job.log;

import java.util.UUID;

/** A segment is {@code segments/<run>-<attempt>-<random>.seg}, so its name tells its epoch. */
public final class SegmentNames {
  static final String FOLDER = "segments";

  private static final String SUFFIX = ".seg";

  private SegmentNames() {}

  public static String fresh(Epoch epoch) {
    return prefix(epoch) + UUID.randomUUID() + SUFFIX;
  }

  static boolean isSegment(String name) {
    return name.endsWith(SUFFIX);
  }

  static boolean belongsTo(String name, Epoch epoch) {
    return name.startsWith(prefix(epoch));
  }

  private static String prefix(Epoch epoch) {
    return FOLDER + "/" + epoch.run().number() + "-" + epoch.attempt() + "-";
  }
}
