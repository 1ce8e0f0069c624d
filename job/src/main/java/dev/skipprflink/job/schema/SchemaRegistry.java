package dev.skipprflink.job.schema;

import java.util.function.UnaryOperator;

/** The one place where the schemas of a pipeline change, shared by all its parallel decoders. */
public interface SchemaRegistry {
  /** The newest schema seen so far; {@link TableSchema#EMPTY} for a table that has none. */
  TableSchema schema(String table);

  /**
   * Durably replaces the table's schema with {@code change} of the current one, and returns the
   * result. If another decoder wins the race, {@code change} runs again on the winner's schema, so
   * it must have no side effects. Nothing is stored when it returns an equal schema.
   */
  TableSchema evolve(String table, UnaryOperator<TableSchema> change);
}
