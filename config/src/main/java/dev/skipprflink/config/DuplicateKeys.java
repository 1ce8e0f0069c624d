package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.HashMap;
import java.util.Map;

/** Finds keys that are written twice, which parsers would let overwrite each other. */
final class DuplicateKeys {
  private DuplicateKeys() {}

  static void report(Site site, Problems problems) {
    if (site.node() instanceof Node.Mapping mapping) {
      Map<String, Integer> firstLines = new HashMap<>();
      for (Node.Member member : mapping.members()) {
        Integer first = firstLines.putIfAbsent(member.key(), member.line());
        if (first != null) {
          problems.add(
              site.atLine(member.line()),
              "duplicate key "
                  + Wording.firstWord(member.key())
                  + ", first given on line "
                  + first
                  + "; keep one");
        }
      }
    }
    for (Site member : site.members().values()) {
      report(member, problems);
    }
    for (Site item : site.items()) {
      report(item, problems);
    }
  }
}
