package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers what fails the load, so that all of it is reported together. */
final class Problems {
  /** By their text: a bad variable is met once for each pipeline, and reported once. */
  private final Map<String, Problem> found = new LinkedHashMap<>();

  void add(Place place, String message) {
    add(new Problem(place, message));
  }

  void add(Problem problem) {
    found.putIfAbsent(problem.toString(), problem);
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  List<Problem> inFileOrder() {
    List<Problem> sorted = new ArrayList<>(found.values());
    sorted.sort(
        Comparator.comparing((Problem problem) -> problem.place().source())
            .thenComparingInt(problem -> problem.place().line()));
    return sorted;
  }

  /** Whether the site is a map or empty; if not, that is a problem. */
  boolean expectMap(Site site) {
    if (site.isEmpty() || site.node() instanceof Node.Mapping) {
      return true;
    }
    String hint = "";
    if (site.node() instanceof Node.Sequence) {
      hint = "; write 'name:' with no dash before it";
    } else if (site.node() instanceof Node.Scalar scalar && scalar.text().contains(":")) {
      hint = "; put a space after the colon";
    }
    add(site.place(), "expected a map of keys, but found " + shapeOf(site) + hint);
    return false;
  }

  void wrongShape(Site site, String expected) {
    add(site.place(), "expected " + expected + ", but found " + shapeOf(site));
  }

  /** Reports each key of the map that is not valid, and returns the keys they were meant to be. */
  Set<String> unknownKeys(Site map, List<String> valid) {
    Set<String> meant = new HashSet<>();
    for (Map.Entry<String, Site> member : map.members().entrySet()) {
      String key = member.getKey();
      if (!valid.contains(key)) {
        String advice =
            key.equals(Section.SCHEMA_SINKS.referenceKey())
                ? "it belongs in a sink's entry, beside the connector type"
                : Wording.suggestion(key, valid);
        add(
            map.atLine(member.getValue().place().line()),
            "unknown field " + Wording.firstWord(key) + "; " + advice);
        Nearest.to(key, valid).ifPresent(meant::add);
      }
    }
    return meant;
  }

  private static String shapeOf(Site site) {
    if (site.node() instanceof Node.Mapping) {
      return "a map";
    }
    if (site.node() instanceof Node.Sequence) {
      return "a list";
    }
    return site.isEmpty() ? "nothing" : "a single value";
  }
}
