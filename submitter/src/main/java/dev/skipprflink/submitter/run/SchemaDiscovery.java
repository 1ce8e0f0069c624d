package dev.skipprflink.submitter.run;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.AdoptingSchemas;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.SinkSchemas;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.decode.Discovery;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.ingest.TableAdoption;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Infers schemas from a sample of the source, and adds them to those that the log holds. */
public final class SchemaDiscovery {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaDiscovery.class);

  /** The namespaces that have a schema afterwards, and the records that they were inferred from. */
  public record Found(List<Events.Namespace> namespaces, List<Lines> sample) {}

  private SchemaDiscovery() {}

  /** The sink is only read, for the columns of the tables that it has already. */
  public static Found discover(Pipeline pipeline, Log log) {
    boolean asksSink = true;
    SinkSchemas sink = new SinkSchemas(pipeline, log);
    try {
      sink.recall();
      new TableAdoption(pipeline, log).adoptWhereFree();
    } catch (SkipprException e) {
      if (sink.mustRecall()) {
        throw e;
      }
      LOG.warn("Discovery goes on without the sink's columns: {}", e.getMessage());
      asksSink = false;
    }
    return discover(pipeline, log, asksSink);
  }

  /** For when the tables that the log knows have been adopted, or could not be. */
  static Found discover(Pipeline pipeline, Log log, boolean asksSink) {
    Decoding decoding = pipeline.decoding();
    Discovery discovery = new Discovery(decoding);
    pipeline.source().sample(discovery::add);
    Schemas before = log.schemas();
    SchemaRegistry registry =
        asksSink ? new AdoptingSchemas(decoding, pipeline.routes(), log) : log;
    registry.evolveAll(discovery::extend);
    Schemas after = TransformChecks.compileOps(decoding, log);

    List<Events.Namespace> namespaces = new ArrayList<>();
    for (String table : decoding.namespaces(after)) {
      TableSchema schema = after.table(table);
      if (schema.columns().isEmpty()) {
        continue;
      }
      Map<Integer, String> added = schema.fieldPaths();
      added.keySet().removeAll(before.table(table).fieldPaths().keySet());
      if (before.table(table).columns().isEmpty()) {
        LOG.info("Discovered new namespace: {}", table);
      }
      added.values().forEach(path -> LOG.info("Discovered new field: {}", path));
      namespaces.add(
          new Events.Namespace(table, schema.columns().size(), List.copyOf(added.values())));
    }
    return new Found(namespaces, discovery.sample());
  }
}
