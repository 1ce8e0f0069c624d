package dev.skipprflink.job.format.csv;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each cell of a header a distinct key, which depends on the header alone. */
public final class Keys {
  private Keys() {}

  public static List<String> of(List<String> header) {
    Set<String> written = new HashSet<>(header);
    Set<String> keys = new LinkedHashSet<>();
    Map<String, Integer> lastSuffixes = new HashMap<>();
    for (String name : header) {
      String base = name.isEmpty() ? "column_" + (keys.size() + 1) : name;
      String key = base;
      while (keys.contains(key) || (!key.equals(name) && written.contains(key))) {
        key = base + "_" + lastSuffixes.merge(base, 2, (last, unused) -> last + 1);
      }
      keys.add(key);
    }
    return List.copyOf(keys);
  }
}
