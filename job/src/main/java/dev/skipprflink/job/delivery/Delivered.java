package dev.skipprflink.job.delivery;

import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Markers;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far a table's destination is, by a marker that has been checked against the log.
 *
 * @param through the table holds the commits up to and with this entry number
 */
public record Delivered(Optional<Marker> marker, long through) {
  /** Reads the marker, then refreshes the log. Stops the run if the two do not belong together. */
  public static Delivered read(Log log, Routes routes, String table) {
    Destination destination = routes.of(table).orElseThrow();
    Optional<Marker> marker = destination.marker(table);
    while (true) {
      LogState state = log.refresh();
      Optional<Markers.Conflict> conflict = Markers.conflict(state, table, marker);
      if (conflict.isEmpty()) {
        return new Delivered(marker, Markers.deliveredThrough(state, table, marker));
      }
      // A commit and a reclaim between the two reads make a good marker look as if it were behind.
      Optional<Marker> again = destination.marker(table);
      if (again.equals(marker)) {
        throw conflict.get().failure(routes.pipeline(), destination.describe(table));
      }
      marker = again;
    }
  }

  /** Every table that has a destination, by name. */
  public static Map<String, Delivered> readAll(Log log, Routes routes) {
    Map<String, Delivered> all = new TreeMap<>();
    for (String table : routes.tables(log.refresh())) {
      if (routes.of(table).isPresent()) {
        all.put(table, read(log, routes, table));
      }
    }
    return all;
  }
}
