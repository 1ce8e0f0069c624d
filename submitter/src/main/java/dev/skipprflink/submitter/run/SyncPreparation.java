package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.SinkSchemas;
import dev.skipprflink.job.delivery.Delivered;
import dev.skipprflink.job.ingest.TableAdoption;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.LogState;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.schema.TableSchema;
import dev.skipprflink.sql.Aggregates;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a sync does to the log before it reads: the first schema, the ops' columns, the aggregates.
 *
 * @param starting empty for a sync whose run has no number yet
 */
record SyncPreparation(Pipeline pipeline, Log log, Events events, Optional<Run> starting) {
  private static final Logger LOG = LoggerFactory.getLogger(SyncPreparation.class);

  /** A marker that does not fit stops the run here. An outage does not: ingest goes on. */
  Optional<Map<String, Delivered>> checkMarkers() {
    try {
      Map<String, Delivered> delivered = Delivered.readAll(log, pipeline.routes());
      // A table that is not ours is refused before a row is read for it.
      pipeline.routes().of(pipeline.rowTable()).ifPresent(sink -> sink.marker(pipeline.rowTable()));
      return Optional.of(delivered);
    } catch (TransientException e) {
      LOG.info("The sink cannot be read just now", e);
      return Optional.empty();
    }
  }

  /** A sink that is down is not asked again, since each try takes long. */
  void run(boolean sinkWasUp) {
    boolean maySample = pipeline.source().isSampledBeforeSync();
    boolean approved = pipeline.decoding().policy().autoApprove();
    LogState state = log.state();
    boolean isFirst =
        state.tableNames().isEmpty()
            || state.tableNames().stream().map(log::schema).anyMatch(TableSchema::wasForgotten);
    SinkSchemas sink = new SinkSchemas(pipeline, log);
    if (sink.mustRecall()) {
      sink.recall();
    }
    boolean sinkIsUp = sinkWasUp && adoptTables();
    // A table's own columns are a schema too, which only an approval extends.
    if (maySample
        && isFirst
        && (approved
            || pipeline.decoding().namespaces(log.schemas()).stream().allMatch(this::isUnread))) {
      discover(sinkIsUp);
    } else {
      compileOps(maySample && approved, sinkIsUp);
    }
    log.publishSchemas(); // The bucket may be new, or an earlier run may have failed to.
    try {
      Aggregates.bringUpToDate(pipeline, log);
    } catch (TransientException e) {
      LOG.info("The aggregates cannot be built just now; SHOW AGGREGATES or the next sync will", e);
    }
  }

  /** False if the sink is down. */
  private boolean adoptTables() {
    try {
      SinkSchemas sink = new SinkSchemas(pipeline, log);
      sink.recall();
      sink.follow();
      new TableAdoption(pipeline, log).adoptAll(starting);
      return true;
    } catch (TransientException e) {
      LOG.info("The sink's tables cannot be adopted just now; delivery or the next sync will", e);
      return false;
    }
  }

  private boolean isUnread(String table) {
    return pipeline.decoding().readSchema(log.schemas(), table).columns().isEmpty();
  }

  /** An op may name a column that has come to the source since the last run. */
  private void compileOps(boolean mayDiscover, boolean sinkIsUp) {
    try {
      TransformChecks.compileOps(pipeline.decoding(), log);
    } catch (SkipprException e) {
      if (!mayDiscover) {
        throw e;
      }
      discover(sinkIsUp);
    }
  }

  private void discover(boolean sinkIsUp) {
    Set<String> known = pipeline.decoding().namespaces(log.schemas());
    SchemaDiscovery.discover(pipeline, log, sinkIsUp)
        .namespaces()
        .forEach(events::namespaceDiscovered);
    if (sinkIsUp
        && pipeline.decoding().namespaces(log.schemas()).stream()
            .anyMatch(table -> !known.contains(table) && !table.equals(pipeline.rowTable()))) {
      adoptTables();
    }
  }
}
