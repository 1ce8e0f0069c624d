package dev.skipprflink.job.schema;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * All the schemas of a pipeline at one moment.
 *
 * @param inputs for a pipeline with ops, the columns that each table's records are read into
 * @param namespaces the table of each value of {@code namespace_fields}, by the values as a JSON
 *     array
 */
public record Schemas(
    Map<String, TableSchema> tables,
    Map<String, TableSchema> inputs,
    Map<String, String> namespaces) {
  public static final Schemas NONE = new Schemas(Map.of(), Map.of(), Map.of());

  public Schemas {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
    inputs = Collections.unmodifiableMap(new TreeMap<>(inputs));
    namespaces = Collections.unmodifiableMap(new TreeMap<>(namespaces));
  }

  public TableSchema table(String name) {
    return tables.getOrDefault(name, TableSchema.EMPTY);
  }

  /** A table that was filled before the pipeline had ops goes on being read as it was. */
  public TableSchema input(String name) {
    return inputs.getOrDefault(name, table(name));
  }

  /** These, with the given ones added or replaced. */
  public Schemas with(Schemas changes) {
    return changes.equals(NONE)
        ? this
        : new Schemas(
            union(tables, changes.tables),
            union(inputs, changes.inputs),
            union(namespaces, changes.namespaces));
  }

  public Schemas withTables(Map<String, TableSchema> changed) {
    return with(new Schemas(changed, Map.of(), Map.of()));
  }

  /** What was added or replaced since {@code before}. */
  public Schemas since(Schemas before) {
    return new Schemas(
        changed(tables, before.tables),
        changed(inputs, before.inputs),
        changed(namespaces, before.namespaces));
  }

  private static <T> Map<String, T> union(Map<String, T> old, Map<String, T> changes) {
    Map<String, T> union = new TreeMap<>(old);
    union.putAll(changes);
    return union;
  }

  private static <T> Map<String, T> changed(Map<String, T> now, Map<String, T> before) {
    Map<String, T> changed = new TreeMap<>(now);
    changed.entrySet().removeIf(entry -> entry.getValue().equals(before.get(entry.getKey())));
    return changed;
  }
}
