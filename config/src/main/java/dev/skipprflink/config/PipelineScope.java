package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the parts of a document that one pipeline is made of. */
final class PipelineScope {
  private PipelineScope() {}

  static List<Site> of(String name, Site root, Variables variables) {
    Site pipeline = root.member("pipelines").member(name);
    List<Site> parts = new ArrayList<>(List.of(root.member("skippr"), pipeline));
    // Schema sinks come last, since it is the sinks that name them.
    for (Section section : Section.values()) {
      for (Site part : List.copyOf(parts)) {
        text(part.member(section.referenceKey()).node(), variables)
            .flatMap(section::nameIn)
            .ifPresent(entry -> parts.add(root.member(section.key()).member(entry)));
      }
    }
    return parts;
  }

  private static Optional<String> text(Node node, Variables variables) {
    return Variables.referencedBy(node)
        .flatMap(variables::value)
        .or(() -> Optional.ofNullable(node instanceof Node.Scalar scalar ? scalar.text() : null));
  }
}
