package dev.skipprflink.sql.table;

import dev.skipprflink.connector.iceberg.IcebergDestination;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.LogState;
import java.util.Optional;

/** Tells the sinks that SQL reads, which are Iceberg's, from those that it does not. */
public final class TableSinks {
  private TableSinks() {}

  /** The table's sink, if SQL reads it. */
  public static Optional<IcebergDestination> readable(Pipeline pipeline, String table) {
    return pipeline
        .routes()
        .of(table)
        .filter(IcebergDestination.class::isInstance)
        .map(IcebergDestination.class::cast);
  }

  /** The sink that SQL does not read, if some of the table's rows have left the log for it. */
  public static Optional<Destination> hidingRows(Pipeline pipeline, LogState state, String table) {
    // The log keeps every open deadletter.
    if (table.equals(pipeline.deadletterTable()) || state.table(table).reclaimedThrough() == 0) {
      return Optional.empty();
    }
    return pipeline.routes().of(table).filter(sink -> !(sink instanceof IcebergDestination));
  }
}
