package dev.skipprflink.connector.stdout;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.change.ChangeRows;
import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.LogDocuments;
import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.connector.PartId;
import dev.skipprflink.job.io.RowOutput;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.TableNames;
import dev.skipprflink.job.schema.TableSchema;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Prints a range as it commits it, and then notes its marker beside the log. A kill between the two
 * prints that range again, since nobody can ask a pipe what it has received.
 */
record StdoutDestination(LogLocation log, boolean capturesChanges) implements Destination {
  private static final String FOLDER = "stdout";

  @Override
  public String describe(String table) {
    return "standard output (" + table + ")";
  }

  @Override
  public List<String> markedTables(Predicate<String> wanted) {
    return markers().list(FOLDER).stream()
        .map(name -> name.substring(FOLDER.length() + 1))
        .filter(wanted)
        .toList();
  }

  @Override
  public Optional<Marker> marker(String table) {
    return markers().read(blob(table), Marker.class);
  }

  @Override
  public Optional<TableSchema> schema(String table) {
    return Optional.empty();
  }

  @Override
  public boolean keepsEveryChange(String table) {
    return capturesChanges && !TableNames.isDeadletters(table);
  }

  @Override
  public void prepare(String table, TableSchema schema) {}

  @Override
  public void checkAlteration(String table, TableSchema before, TableSchema after) {}

  @Override
  public void drop(String table) {
    markers().delete(blob(table));
  }

  @Override
  public PartWriter openPart(String table, TableSchema schema) {
    throw new UnsupportedOperationException("a part is kept until its range is passed");
  }

  @Override
  public PartWriter openPart(String table, TableSchema schema, List<Integer> key, PartId part) {
    if (!key.isEmpty()) {
      throw new SkipprException(
          "Cannot print the rows of '"
              + table
              + "': the log holds changes by key, and the source is no longer set to send any. Restore its cdc_mode until they are delivered.");
    }
    output();
    return new Spool(
        log.describe() + "/" + table,
        part.to(),
        (keepsEveryChange(table) ? ChangeRows.schemaOf(schema) : schema).columns());
  }

  @Override
  public void commit(String table, Optional<Marker> from, Marker to, List<String> parts) {
    if (!marker(table).equals(from)) {
      throw new MarkerMovedException(describe(table));
    }
    PrintStream out = output();
    parts.forEach(part -> Spool.print(part, out));
    markers().write(blob(table), to);
    Spool.discardThrough(log.describe() + "/" + table, to);
  }

  /** What was printed cannot be taken back, so a new copy of a table just follows the old. */
  @Override
  public void commit(
      String table, Optional<Marker> from, Marker to, List<String> parts, Removal removal) {
    commit(table, from, to, parts);
  }

  private PrintStream output() {
    return RowOutput.of(log.describe())
        .orElseThrow(
            () ->
                new SkipprException(
                    "The Stdout sink works only in the process of the skipprd command. Use 'skipprd sync', or another sink."));
  }

  private static String blob(String table) {
    return FOLDER + "/" + table;
  }

  private LogDocuments markers() {
    return new LogDocuments(log);
  }
}
