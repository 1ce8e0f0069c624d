package dev.skipprflink.job.decode;

import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Schemas in memory, with a count of the changes that would have been stored. */
final class MemoryRegistry implements SchemaRegistry {
  private final Map<String, TableSchema> schemas = new HashMap<>();
  private int stores;

  @Override
  public TableSchema schema(String table) {
    return schemas.getOrDefault(table, TableSchema.EMPTY);
  }

  @Override
  public TableSchema evolve(String table, UnaryOperator<TableSchema> change) {
    TableSchema changed = change.apply(schema(table));
    if (!changed.equals(schema(table))) {
      schemas.put(table, changed);
      stores++;
    }
    return changed;
  }

  int stores() {
    return stores;
  }
}
