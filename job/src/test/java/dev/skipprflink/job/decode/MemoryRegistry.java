package dev.skipprflink.job.decode;

import dev.skipprflink.job.schema.MemorySchemas;
import dev.skipprflink.job.schema.Schemas;
import java.util.function.UnaryOperator;

/** Schemas in memory, with a count of the changes that would have been stored. */
public final class MemoryRegistry extends MemorySchemas {
  private int stores;

  public MemoryRegistry() {
    super(Schemas.NONE);
  }

  @Override
  public Schemas evolveAll(UnaryOperator<Schemas> change) {
    Schemas before = schemas();
    stores += super.evolveAll(change).equals(before) ? 0 : 1;
    return schemas();
  }

  int stores() {
    return stores;
  }
}
