package dev.skipprflink.job.schema;

import java.util.function.UnaryOperator;

/** Schemas that are never stored, for trying what a load would do. */
public class MemorySchemas implements SchemaRegistry {
  private Schemas schemas;

  public MemorySchemas(Schemas schemas) {
    this.schemas = schemas;
  }

  @Override
  public Schemas schemas() {
    return schemas;
  }

  @Override
  public Schemas evolveAll(UnaryOperator<Schemas> change) {
    schemas = change.apply(schemas);
    return schemas;
  }
}
