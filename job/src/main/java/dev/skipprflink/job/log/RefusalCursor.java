package dev.skipprflink.job.log;

import java.util.Map;

/**
 * How far the log has taken over the rows that a table's destination refused. It is stored among
 * the positions, under a key that no source has.
 *
 * @param next the lowest number that is still to come
 */
public record RefusalCursor(long next, long rows) {
  private static final String PREFIX = "//refused/";
  private static final String ROWS = "rows";

  static boolean isKey(String key) {
    return key.startsWith(PREFIX);
  }

  static String keyOf(String table) {
    return PREFIX + table;
  }

  static RefusalCursor of(Position read) {
    return new RefusalCursor(read.end(), Long.parseLong(read.note().getOrDefault(ROWS, "0")));
  }

  /** The position of an entry that takes over this many more. */
  public Map<String, Position> advance(String table, long newNext, long moreRows) {
    return Map.of(
        keyOf(table), Position.of(next, newNext, Map.of(ROWS, Long.toString(rows + moreRows))));
  }
}
