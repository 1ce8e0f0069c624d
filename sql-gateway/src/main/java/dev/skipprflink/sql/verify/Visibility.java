package dev.skipprflink.sql.verify;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.sql.table.TableSinks;

/** SELECT reads the log and Iceberg tables, and no other sink. */
final class Visibility {
  private Visibility() {}

  /** Whether it sees all of the table's rows. If not, the findings say so. */
  static boolean check(Pipeline pipeline, LogState state, TableFindings findings) {
    boolean visible =
        state.table(findings.table()).reclaimedThrough() == 0
            || TableSinks.readable(pipeline, findings.table()).isPresent();
    if (!visible) {
      findings.couldNotCheck(
          "Its rows have left the log, and reading them back from this sink is not supported yet.");
    }
    return visible;
  }
}
