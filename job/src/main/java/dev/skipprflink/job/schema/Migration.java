package dev.skipprflink.job.schema;

import java.io.Serializable;

/**
 * A row of the journal: a batch of ALTER TABLE statements that a table has had. It is kept with the
 * table's schema, so it lasts exactly as long as the change does.
 *
 * @param id a file's name without its ending, or {@link #OF_QUERY} and the checksum
 * @param timeMillis later than that of every row before it
 */
public record Migration(String id, String checksum, long timeMillis) implements Serializable {
  /** How the id of a statement that came through a query starts. */
  public static final String OF_QUERY = "query-";

  public boolean cameFromAQuery() {
    return id.equals(OF_QUERY + checksum);
  }
}
