package dev.skipprflink.job.log;

import java.util.List;

/**
 * A row of the journal: a batch of ALTER TABLE statements that has been applied. It commits with
 * the schemas that it changed.
 *
 * @param id a file's name without its ending, or {@link #OF_QUERY} and the checksum
 */
public record Migration(String id, String checksum, List<String> tables, long timeMillis) {
  /** How the id of a statement that came through a query starts. */
  public static final String OF_QUERY = "query-";

  public Migration {
    tables = List.copyOf(tables);
  }

  public boolean cameFromAQuery() {
    return id.equals(OF_QUERY + checksum);
  }
}
