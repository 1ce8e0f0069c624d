package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node of the document together with the way to it. */
record Site(Node node, Place place) {
  /** {@code source} is what messages call the document. */
  static Site root(Node node, String source) {
    return new Site(node, new Place(source, node.line(), ""));
  }

  static Site absent(Place place) {
    return new Site(new Node.Empty(place.line()), place);
  }

  boolean isEmpty() {
    return node instanceof Node.Empty;
  }

  /** The members of a map by key, in file order. Anything else has none. */
  Map<String, Site> members() {
    Map<String, Site> members = new LinkedHashMap<>();
    if (node instanceof Node.Mapping mapping) {
      for (Node.Member member : mapping.members()) {
        members.putIfAbsent(
            member.key(), new Site(member.value(), below(member.key(), member.line())));
      }
    }
    return members;
  }

  /** The member, or an empty site on this one's line. */
  Site member(String key) {
    if (node instanceof Node.Mapping mapping) {
      for (Node.Member member : mapping.members()) {
        if (member.key().equals(key)) {
          return new Site(member.value(), below(key, member.line()));
        }
      }
    }
    return absent(below(key, place.line()));
  }

  /** This map without its other members. */
  Site only(String key) {
    Site kept = member(key);
    Node.Member member = new Node.Member(kept.place().line(), key, kept.node());
    return new Site(new Node.Mapping(node.line(), List.of(member)), place);
  }

  /** The items of a list. Anything else has none. */
  List<Site> items() {
    List<Site> items = new ArrayList<>();
    if (node instanceof Node.Sequence sequence) {
      for (Node item : sequence.items()) {
        String path = place.path() + "[" + items.size() + "]";
        items.add(new Site(item, new Place(place.source(), item.line(), path)));
      }
    }
    return items;
  }

  /** This site's path with another line, for a key that must not be shown whole. */
  Place atLine(int line) {
    return new Place(place.source(), line, place.path());
  }

  private Place below(String key, int line) {
    String parent = place.path().isEmpty() ? "" : place.path() + ".";
    return new Place(place.source(), line, parent + Wording.clipped(key));
  }
}
