package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A YAML value and where it is written. Positions count the text's chars.
 *
 * @param start before its anchor and tag
 * @param end after its last visible character
 * @param value what it means, with aliases and merge keys applied
 * @param children a list's items, or a map's keys and values in turn
 * @param target for an alias, the start of the value that it names; otherwise -1
 */
record Span(
    Form form, int start, int end, String anchor, Object value, List<Span> children, int target) {

  enum Form {
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    BLOCK_TEXT,
    ALIAS,
    FLOW,
    BLOCK
  }

  /** A key of a map as it is written, which may be {@code <<}. */
  record Member(Span key, Span value) {
    String name() {
      return key.value instanceof Bare bare ? bare.text() : key.value.toString();
    }

    boolean merges() {
      return name().equals("<<");
    }
  }

  boolean isCollection() {
    return form == Form.FLOW || form == Form.BLOCK;
  }

  boolean isMap() {
    return isCollection() && value instanceof Map;
  }

  List<Member> members() {
    List<Member> members = new ArrayList<>();
    for (int i = 0; isMap() && i < children.size(); i += 2) {
      members.add(new Member(children.get(i), children.get(i + 1)));
    }
    return members;
  }

  /** This value and all that is written within it, in the text's order. */
  Stream<Span> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Span::all));
  }
}
