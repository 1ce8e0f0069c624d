package dev.skipprflink.submitter.run;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.Discovery;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Infers a schema from a sample of the source, and adds it to the one that the log holds. */
public final class SchemaDiscovery {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaDiscovery.class);

  private SchemaDiscovery() {}

  /** The namespaces that have a schema afterwards. The sink is not touched. */
  public static List<Events.Namespace> discover(Pipeline pipeline, Log log) {
    Discovery discovery = new Discovery();
    pipeline.source().sample(discovery::add);

    String table = pipeline.rowTable();
    Map<Integer, String> known = log.schema(table).fieldPaths();
    TableSchema schema = log.evolve(table, discovery::extend);
    if (schema.columns().isEmpty()) {
      return List.of();
    }
    Map<Integer, String> added = schema.fieldPaths();
    added.keySet().removeAll(known.keySet());
    if (known.isEmpty()) {
      LOG.info("Discovered new namespace: {}", table);
    }
    added.values().forEach(path -> LOG.info("Discovered new field: {}", path));
    return List.of(
        new Events.Namespace(table, schema.columns().size(), List.copyOf(added.values())));
  }
}
