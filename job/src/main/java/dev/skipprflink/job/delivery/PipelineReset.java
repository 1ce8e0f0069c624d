package dev.skipprflink.job.delivery;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Markers;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.schema.TableSchema;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * {@code RESET PIPELINE}: forgets the log's rows and positions, and leaves the tables as they are.
 */
public final class PipelineReset {
  private PipelineReset() {}

  public static void reset(Pipeline pipeline) {
    Log log = Log.open(pipeline.log());
    Set<String> tables = pipeline.routes().tables(log.state());
    if (tables.isEmpty() && log.state().positions().isEmpty()) {
      throw new SkipprException(
          "Pipeline '"
              + pipeline.name()
              + "' not found: it has no log in "
              + pipeline.log().describe()
              + " and has filled no table, so there is nothing to reset.");
    }
    Map<String, Marker> markers = new TreeMap<>();
    Map<String, TableSchema> schemas = new TreeMap<>();
    for (String table : tables) {
      Optional<Destination> destination = pipeline.routes().of(table);
      Optional<Marker> marker = destination.flatMap(found -> found.marker(table));
      marker.ifPresent(found -> markers.put(table, found));
      // Another history of the log shaped this table, so new rows must take the table's columns.
      Optional<Markers.Conflict> conflict = Markers.conflict(log.refresh(), table, marker);
      if (conflict.isPresent() && conflict.get() != Markers.Conflict.BEHIND) {
        destination
            .flatMap(found -> found.schema(table))
            .ifPresent(schema -> schemas.put(table, schema));
      }
    }
    log.reset(markers, schemas);
    new Reclaimer(log, Clock.systemUTC()).sweep();
  }
}
