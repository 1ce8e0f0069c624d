package dev.skipprflink.connector.database;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.Transform;
import java.util.function.BiConsumer;

/** The settings of a source whose records are the rows of a database's tables. */
public interface DatabaseSettings extends ConnectorSettings {
  @Override
  default void checkTransform(Transform transform, BiConsumer<String, String> problem) {
    if (!transform.namespaceFields().isEmpty()) {
      problem.accept(
          "namespace_fields",
          "each table of a database has its own namespace; remove namespace_fields");
    }
    if (!transform.reshape().recordFieldPath().isEmpty()) {
      problem.accept(
          "record_field_path", "each row of a database is one record; remove record_field_path");
    }
  }
}
