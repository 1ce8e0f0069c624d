package dev.skipprflink.job.io;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.MarkerFactory;

/** What the user should see even without {@code --log}, although nothing is wrong. */
public final class Announcements {
  public static final Marker MARKER = MarkerFactory.getMarker("NOTICE");

  private static final Logger LOG = LoggerFactory.getLogger(Announcements.class);

  private Announcements() {}

  public static void tell(String notice) {
    LOG.info(MARKER, "{}", notice);
  }
}
