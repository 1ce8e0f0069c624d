package dev.skipprflink.job.log;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.io.StoredJson;
import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.schema.SchemaJson;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a copy of the schema for other programs to read. Nothing of ours reads it back. */
final class SchemaPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaPublisher.class);
  private static final String NAME = "schema.json";

  private SchemaPublisher() {}

  /**
   * Writes the copy if it differs. Whoever has written looks at the log again, so an older schema
   * that overtook a newer one does not stay. A failure is no reason to stop a load.
   */
  static void publish(BlobStore folder, Supplier<Schemas> newest) {
    try {
      byte[] stored = folder.get(NAME).orElse(null);
      for (Schemas schemas = newest.get(); !schemas.tables().isEmpty(); schemas = newest.get()) {
        byte[] document = document(schemas);
        if (Arrays.equals(stored, document)) {
          return;
        }
        folder.put(NAME, document);
        stored = document;
      }
    } catch (IOException | TransientException e) {
      LOG.warn("The schema is saved in the log, but was not published. {}", e.getMessage());
    }
  }

  private record Namespace(String namespace, List<Map<String, Object>> fields) {}

  private static byte[] document(Schemas schemas) {
    List<Namespace> namespaces = new ArrayList<>();
    schemas
        .tables()
        .forEach(
            (table, schema) -> {
              if (!TableNames.isDeadletters(table) && !schema.wasForgotten()) {
                namespaces.add(new Namespace(table, SchemaJson.show(schema.columns())));
              }
            });
    return StoredJson.write(Map.of("namespaces", namespaces));
  }
}
