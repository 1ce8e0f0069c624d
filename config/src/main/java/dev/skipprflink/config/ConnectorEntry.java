package dev.skipprflink.config;

import java.util.List;
import java.util.Optional;

/**
 * A named entry of a connector section.
 *
 * @param typeName absent if the entry names no known type
 * @param connection absent if the entry has a problem, or is a schema sink that copies its sink
 * @param breaches what stops the pipelines that use this entry; the whole-config rules add to it
 */
record ConnectorEntry(
    Section section,
    String name,
    Site site,
    Optional<String> typeName,
    Optional<Connection> connection,
    Optional<Given> schemaSink,
    List<Problem> breaches) {

  String reference() {
    return Wording.quoted(section.key() + "." + name);
  }

  Problem breach(String message) {
    Problem breach = new Problem(site.place(), message);
    breaches.add(breach);
    return breach;
  }
}
