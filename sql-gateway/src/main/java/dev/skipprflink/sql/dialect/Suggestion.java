package dev.skipprflink.sql.dialect;

import dev.skipprflink.config.Nearest;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A sentence that names the candidate nearest to a misspelt name, or nothing. */
public final class Suggestion {
  private Suggestion() {}

  public static String of(String given, Collection<String> candidates) {
    return Nearest.amongMany(given, candidates).map(Suggestion::question).orElse("");
  }

  /** Among dotted paths, by their last step. Of two that are as near, the shallower wins. */
  public static String ofField(String given, List<String> paths) {
    Map<String, String> byName = new LinkedHashMap<>();
    paths.stream()
        .sorted(Comparator.comparingInt(path -> path.split("\\.", -1).length))
        .forEach(path -> byName.putIfAbsent(lastStep(path), path));
    return Nearest.amongMany(lastStep(given), byName.keySet())
        .map(byName::get)
        .filter(path -> !path.equalsIgnoreCase(given))
        .map(Suggestion::question)
        .orElse("");
  }

  private static String lastStep(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  private static String question(String name) {
    return " Did you mean " + name + "?";
  }
}
