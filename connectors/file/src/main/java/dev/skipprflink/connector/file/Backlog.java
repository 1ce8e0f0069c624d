package dev.skipprflink.connector.file;

/**
 * Counts the unread bytes. It opens only as many files as it takes to know whether there are any.
 */
final class Backlog {
  /** A file of this size is always opened, since a stray one would spoil the count. */
  static final long LARGE_BYTES = 4L << 20;

  private Backlog() {}

  static long of(FilePlanner planner) {
    long total = 0;
    for (ListedFile file : planner.list()) {
      long unread = planner.unreadBytes(file);
      if (total == 0 || unread >= LARGE_BYTES) {
        planner.open(file);
        total += planner.nextPart().isPresent() ? Math.max(1, unread) : 0;
      } else {
        total += unread;
      }
    }
    return total;
  }
}
