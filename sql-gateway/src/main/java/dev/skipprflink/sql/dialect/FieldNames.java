package dev.skipprflink.sql.dialect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The fields of a query's tables, found whatever the case they are typed in. */
final class FieldNames {
  private final List<String> paths;
  private final Map<String, String> byPath = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  FieldNames(List<String> paths) {
    this.paths = List.copyOf(paths);
    paths.forEach(path -> byPath.putIfAbsent(path, path));
  }

  List<String> paths() {
    return paths;
  }

  boolean contains(String path) {
    return byPath.containsKey(path);
  }

  /** How the field spells the last part of a dotted name, which may start with a table's name. */
  Optional<String> ownName(List<String> parts) {
    String last = parts.get(parts.size() - 1);
    for (int skipped = 0; skipped < parts.size(); skipped++) {
      String path = byPath.get(String.join(".", parts.subList(skipped, parts.size())));
      if (path != null) {
        return Optional.of(path.substring(path.length() - last.length()));
      }
    }
    return Optional.empty();
  }
}
