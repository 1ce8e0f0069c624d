package dev.skipprflink.job.delivery;

import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.Markers;
import dev.skipprflink.job.schema.TableNames;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far a table's destination is, by a marker that has been checked against the log.
 *
 * @param through the table holds the commits up to and with this entry number
 */
public record Delivered(Optional<Marker> marker, long through) {
  private interface MarkerReader {
    Optional<Marker> read(Destination destination, String table);
  }

  /** Reads the marker, then refreshes the log. Stops the run if the two do not belong together. */
  public static Delivered read(Log log, Routes routes, String table) {
    return read(log, routes, table, Destination::marker);
  }

  private static Delivered read(Log log, Routes routes, String table, MarkerReader reader) {
    Destination destination = routes.sinkOf(table);
    Optional<Marker> marker = reader.read(destination, table);
    while (true) {
      LogState state = log.refresh();
      Optional<Markers.Conflict> conflict = Markers.conflict(state, table, marker);
      if (conflict.isEmpty()) {
        return new Delivered(marker, Markers.deliveredThrough(state, table, marker));
      }
      // A commit and a reclaim between the two reads make a good marker look as if it were behind.
      Optional<Marker> again = reader.read(destination, table);
      if (again.equals(marker)) {
        throw conflict
            .get()
            .failure(routes.pipeline(), log.location(), destination.describe(table));
      }
      marker = again;
    }
  }

  /** Every table that has a destination, by name. */
  public static Map<String, Delivered> readAll(Log log, Routes routes) {
    return readAll(log, routes, routes.tables(log.refresh()));
  }

  /** The same, and it writes nothing. */
  public static Map<String, Delivered> peekAll(Log log, Routes routes) {
    return readAll(log, routes, routes.tables(log.state()), Destination::peekMarker);
  }

  /** The same, but only the tables that may have something to deliver or to reclaim. */
  public static Map<String, Delivered> readHeld(Log log, Routes routes) {
    LogState state = log.refresh();
    return readAll(
        log,
        routes,
        state.tableNames().stream()
            .filter(
                table ->
                    TableNames.isDeadletters(table)
                        || !state.table(table).commitsAfter(0).isEmpty())
            .toList());
  }

  /** How far each of these tables is. */
  public static Map<String, Long> through(Map<String, Delivered> tables) {
    Map<String, Long> through = new TreeMap<>();
    tables.forEach((table, delivered) -> through.put(table, delivered.through()));
    return through;
  }

  /** Those of these tables that have a destination, by name. */
  static Map<String, Delivered> readAll(Log log, Routes routes, Collection<String> tables) {
    return readAll(log, routes, tables, Destination::marker);
  }

  private static Map<String, Delivered> readAll(
      Log log, Routes routes, Collection<String> tables, MarkerReader reader) {
    Map<String, Optional<Marker>> markers =
        Parallel.map(
            tables.stream().filter(table -> routes.of(table).isPresent()).toList(),
            table -> reader.read(routes.sinkOf(table), table));
    log.refresh();
    Map<String, Delivered> all = new TreeMap<>();
    markers.forEach(
        (table, marker) ->
            all.put(
                table,
                Markers.conflict(log.state(), table, marker).isEmpty()
                    ? new Delivered(marker, Markers.deliveredThrough(log.state(), table, marker))
                    : read(log, routes, table, reader)));
    return all;
  }
}
