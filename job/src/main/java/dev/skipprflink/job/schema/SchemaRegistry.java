package dev.skipprflink.job.schema;

import java.util.Map;
import java.util.function.UnaryOperator;

/** The one place where the schemas of a pipeline change, shared by all its parallel decoders. */
public interface SchemaRegistry {
  /** The newest schemas seen so far. */
  Schemas schemas();

  /**
   * Durably replaces the schemas with {@code change} of the current ones, and returns the result.
   * If another decoder wins the race, {@code change} runs again on the winner's schemas, so it must
   * have no side effects. It may add and replace, but not remove. Nothing is stored if nothing
   * changes.
   */
  Schemas evolveAll(UnaryOperator<Schemas> change);

  /** {@link TableSchema#EMPTY} for a table that has none. */
  default TableSchema schema(String table) {
    return schemas().table(table);
  }

  /** {@link #evolveAll} for one table. */
  default TableSchema evolve(String table, UnaryOperator<TableSchema> change) {
    return evolveAll(
            all -> {
              TableSchema changed = change.apply(all.table(table));
              return changed.equals(all.table(table))
                  ? all
                  : all.withTables(Map.of(table, changed));
            })
        .table(table);
  }
}
