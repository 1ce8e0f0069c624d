package dev.skipprflink.sql.dialect;

/** A stored table, as the configuration and the log spell it. */
public record TableName(String pipeline, String namespace) {
  /** The name as a user would type it. */
  @Override
  public String toString() {
    return typed(pipeline) + "." + typed(namespace);
  }

  /** In double quotes, if it needs them. */
  public static String typed(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
