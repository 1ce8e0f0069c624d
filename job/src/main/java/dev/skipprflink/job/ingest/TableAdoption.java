package dev.skipprflink.job.ingest;

import dev.skipprflink.job.connector.AdoptingSchemas;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.RowLines;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.schema.Adoption;
import dev.skipprflink.job.schema.MemorySchemas;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.job.segment.SliceReader;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a pipeline's schemas the columns of the tables that it did not create. Rows that were read
 * before the first delivery are decoded again, so each fits or is a deadletter.
 */
public record TableAdoption(Pipeline pipeline, Log log) {
  private static final Logger LOG = LoggerFactory.getLogger(TableAdoption.class);

  /**
   * For a writer that is about to start: it may fence the one before. Refuses unusable tables.
   *
   * @param starting the writer's run, if it has one already, which must not be superseded
   */
  public void adoptAll(Optional<Run> starting) {
    columnsToAdopt()
        .forEach(
            (table, theirs) -> {
              // Past a marker, a delivery that is still alive could commit the rows that are
              // replaced.
              if (!adoptInPlace(table, theirs) && sinkOf(table).marker(table).isEmpty()) {
                Run run = starting.orElseGet(log::nextRun);
                refit(table, theirs, log.startEpoch(run));
                if (starting.isEmpty()) {
                  log.endRun(run);
                }
              }
              sinkOf(table).adopt(table, log.schema(table));
            });
  }

  /** Changes schemas only, and leaves those that rows depend on to the next sync. */
  public void adoptWhereFree() {
    columnsToAdopt().forEach(this::adoptInPlace);
  }

  /** False, with nothing changed, if rows of the table may not fit its columns. */
  private boolean adoptInPlace(String table, TableSchema theirs) {
    log.evolveAll(
        schemas -> {
          Adoption adoption = Adoption.of(schemas.table(table), theirs);
          boolean hasRows =
              log.state().isWriting() || !log.state().table(table).commitsAfter(0).isEmpty();
          return adoption.keepsRows() || !hasRows
              ? AdoptingSchemas.with(pipeline.decoding(), schemas, table, adoption.schema())
              : schemas;
        });
    return Adoption.of(log.schema(table), theirs).keepsRows();
  }

  private Map<String, TableSchema> columnsToAdopt() {
    Set<String> tables = new TreeSet<>(pipeline.decoding().namespaces(log.refresh().schemas()));
    tables.add(pipeline.rowTable());
    tables.add(pipeline.deadletterTable());
    tables.removeIf(
        table ->
            pipeline.routes().of(table).isEmpty()
                || (log.state().table(table).reclaimedThrough() > 0
                    && !log.schema(table).hasAdoptedColumns()));
    Map<String, TableSchema> found = new TreeMap<>();
    Parallel.map(tables, table -> sinkOf(table).columnsToAdopt(table))
        .forEach((table, columns) -> columns.ifPresent(theirs -> found.put(table, theirs)));
    return found;
  }

  /** One entry replaces all of the table's commits, so a kill leaves each row there once. */
  private void refit(String table, TableSchema theirs, Epoch epoch) {
    Schemas before = log.schemas();
    TableSchema adopted = Adoption.of(before.table(table), theirs).schema();
    SchemaRegistry schemas =
        new MemorySchemas(AdoptingSchemas.with(pipeline.decoding(), before, table, adopted));
    try (Segments segments = new Segments(log.location(), pipeline.deadletterTable());
        Decoder decoder =
            new Decoder(
                pipeline.decoding().ofStoredRows(table),
                schemas,
                Clock.systemUTC(),
                batch -> segments.write(epoch, batch))) {
      for (Commit commit : log.state().table(table).commitsAfter(0)) {
        commit.slices().forEach(slice -> decodeAgain(slice, before.table(table), decoder));
      }
      decoder.flush();
      List<Slice> slices = segments.finish();
      log.refit(before, new Change.Refitted(epoch, table, schemas.schemas().since(before), slices));
      report(table, slices);
    }
  }

  private void decodeAgain(Slice slice, TableSchema stored, Decoder decoder) {
    String origin = "log:" + slice.table() + "/" + slice.segment();
    AtomicLong rows = new AtomicLong();
    SliceReader.forEach(
        log.location(),
        slice,
        batch ->
            decoder.decode(
                RowLines.of(batch, stored.columns(), origin, rows.getAndAdd(batch.rowCount()))));
  }

  private void report(String table, List<Slice> slices) {
    long all = slices.stream().mapToLong(Slice::rows).sum();
    long failed =
        slices.stream().filter(slice -> !slice.table().equals(table)).mapToLong(Slice::rows).sum();
    String line =
        "{} of the {} rows in the log do not fit the columns of {}, and are deadletters now.";
    if (failed > 0) {
      LOG.warn(line, failed, all, sinkOf(table).describe(table));
    } else {
      LOG.info(line, failed, all, sinkOf(table).describe(table));
    }
  }

  private Destination sinkOf(String table) {
    return pipeline.routes().sinkOf(table);
  }
}
