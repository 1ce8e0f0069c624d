package dev.skipprflink.sql.dialect;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A stored table, as the configuration and the log spell it. */
public record TableName(String pipeline, String namespace) {
  /** The name as a user would type it. */
  @Override
  public String toString() {
    return typed(pipeline) + "." + typed(namespace);
  }

  /**
   * The one of the names that was meant. Case matters only between those that differ in nothing
   * else.
   */
  public static Optional<String> spelling(String typed, Collection<String> names) {
    if (names.contains(typed)) {
      return Optional.of(typed);
    }
    List<String> alike = names.stream().filter(typed::equalsIgnoreCase).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  /** In double quotes, if it needs them. */
  public static String typed(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
