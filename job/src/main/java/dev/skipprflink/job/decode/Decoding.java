package dev.skipprflink.job.decode;

import dev.skipprflink.config.SchemaPolicy;
import dev.skipprflink.config.Transform;
import java.io.Serializable;

/**
 * What a pipeline makes of its records.
 *
 * @param table the default namespace
 */
public record Decoding(
    String table, String deadletterTable, Transform transform, SchemaPolicy policy)
    implements Serializable {
  /** With no transform, and the default policy. */
  public static Decoding plain(String table, String deadletterTable) {
    return new Decoding(table, deadletterTable, Transform.NONE, SchemaPolicy.DEFAULT);
  }
}
