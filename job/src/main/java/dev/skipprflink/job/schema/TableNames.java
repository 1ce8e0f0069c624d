package dev.skipprflink.job.schema;

import java.util.Locale;

/** How a pipeline's tables are named, in SQL and in every destination. */
public final class TableNames {
  private static final String DEADLETTER_PREFIX = "_dl_";

  private TableNames() {}

  /** The table that a pipeline's rows land in by default. */
  public static String rows(String pipeline) {
    StringBuilder name = new StringBuilder();
    pipeline
        .toLowerCase(Locale.ROOT)
        .codePoints()
        .forEach(c -> name.appendCodePoint(Character.isLetterOrDigit(c) ? c : '_'));
    return name.toString();
  }

  public static String deadletters(String pipeline) {
    return DEADLETTER_PREFIX + rows(pipeline);
  }

  public static boolean isDeadletters(String table) {
    return table.startsWith(DEADLETTER_PREFIX);
  }
}
