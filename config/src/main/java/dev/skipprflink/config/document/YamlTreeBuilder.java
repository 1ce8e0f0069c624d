package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.parser.Parser;

/**
 * Builds the tree from the YAML parser's events, with aliases and merge keys applied. The library's
 * own composer bounds neither nesting nor what aliases expand to.
 */
final class YamlTreeBuilder {
  /** In characters: twice the largest file. */
  private static final long MAX_ALIASED_SIZE = 2L * TextFile.MAX_BYTES;

  /** What a value counts for beside its text, so that many tiny values reach the limit too. */
  private static final int NODE_SIZE = 8;

  static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private final Parser parser;
  private final int[] source;
  private final Map<String, Node> anchors = new HashMap<>();
  private long aliasedSize;

  YamlTreeBuilder(Parser parser, int[] source) {
    this.parser = parser;
    this.source = source;
  }

  Node document() throws SyntaxException {
    Node root = new Node.Empty(1);
    parser.next();
    while (parser.next().getEventId() == Event.ID.DocumentStart) {
      Node next = value(0);
      parser.next();
      if (root instanceof Node.Empty) {
        root = next;
      } else if (!(next instanceof Node.Empty)) {
        throw new SyntaxException(
            next.line(), "a second YAML document starts here; remove the --- before it");
      }
    }
    return root;
  }

  private Node value(int depth) throws SyntaxException {
    NodeEvent event = (NodeEvent) parser.next();
    int line = event.getStartMark().orElseThrow().getLine() + 1;
    if (depth > Documents.MAX_DEPTH) {
      throw SyntaxException.tooDeep(line);
    }
    if (event instanceof AliasEvent alias) {
      Node target = anchors.get(alias.getAlias().getValue());
      if (target == null) {
        throw new SyntaxException(
            line, "an alias names no earlier anchor; a value that starts with * needs quotes");
      }
      countExpansion(target, depth, line);
      return target;
    }

    Node node;
    if (event instanceof ScalarEvent scalar) {
      node = scalar(scalar, line);
    } else {
      refuseCustomTag(((CollectionStartEvent) event).getTag(), line);
      node =
          event instanceof MappingStartEvent start
              ? mapping(start.isFlow(), line, depth)
              : sequence(line, depth);
    }
    Optional<Anchor> anchor = event.getAnchor();
    if (anchor.isPresent()) {
      anchors.put(anchor.get().getValue(), node);
    }
    return node;
  }

  private static Node scalar(ScalarEvent event, int line) throws SyntaxException {
    refuseCustomTag(event.getTag(), line);
    String text = event.getValue();
    if (event.isPlain()) {
      if (NULLS.contains(text)) {
        return new Node.Empty(line);
      }
      if (Causes.startsWithCurlyQuote(text)) {
        throw new SyntaxException(line, Causes.CURLY_QUOTES);
      }
      if (text.startsWith("\u00a0") || text.endsWith("\u00a0") || text.contains(":\u00a0")) {
        throw new SyntaxException(line, Causes.NO_BREAK_SPACE);
      }
    }
    return new Node.Scalar(line, text);
  }

  private static void refuseCustomTag(Optional<String> tag, int line) throws SyntaxException {
    if (tag.isPresent() && !tag.get().startsWith("tag:yaml.org,2002:")) {
      throw new SyntaxException(
          line, "YAML tags are not read; a value that starts with ! needs quotes");
    }
  }

  private Node sequence(int line, int depth) throws SyntaxException {
    List<Node> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(value(depth + 1));
    }
    parser.next();
    return new Node.Sequence(line, List.copyOf(items));
  }

  private Node mapping(boolean inBraces, int line, int depth) throws SyntaxException {
    List<Node.Member> members = new ArrayList<>();
    List<Node> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      int keyEnd = parser.peekEvent().getEndMark().orElseThrow().getIndex();
      Node keyNode = value(depth + 1);
      if (!(keyNode instanceof Node.Scalar key)) {
        throw new SyntaxException(keyNode.line(), "a key must be text; put it in quotes");
      }
      // Such a key may be the tail of an unquoted secret, so it must not be reported by name.
      if (inBraces && !colonFollows(keyEnd)) {
        throw new SyntaxException(
            key.line(),
            "a key inside { } has no value; put a space after each colon, and quote a value that holds a comma");
      }
      Node value = value(depth + 1);
      if (!key.text().equals("<<")) {
        members.add(new Node.Member(key.line(), key.text(), value));
      } else if (value instanceof Node.Sequence several) {
        merged.addAll(several.items());
      } else {
        merged.add(value);
      }
    }
    parser.next();
    if (!merged.isEmpty()) {
      merge(merged, members);
    }
    return new Node.Mapping(line, List.copyOf(members));
  }

  private boolean colonFollows(int index) {
    int next = index;
    while (next < source.length && Character.isWhitespace(source[next])) {
      next++;
    }
    return next < source.length && source[next] == ':';
  }

  /** The map's own keys win, then those of the earlier merged map. */
  private static void merge(List<Node> merged, List<Node.Member> members) throws SyntaxException {
    Set<String> keys = new HashSet<>();
    for (Node.Member member : members) {
      keys.add(member.key());
    }
    for (Node node : merged) {
      if (!(node instanceof Node.Mapping mapping)) {
        throw new SyntaxException(
            node.line(), "<< merges a map or a list of maps, and this is neither");
      }
      for (Node.Member member : mapping.members()) {
        if (keys.add(member.key())) {
          members.add(member);
        }
      }
    }
  }

  private void countExpansion(Node node, int depth, int line) throws SyntaxException {
    aliasedSize += NODE_SIZE + (node instanceof Node.Scalar scalar ? scalar.text().length() : 0);
    if (aliasedSize > MAX_ALIASED_SIZE) {
      throw new SyntaxException(line, "aliases expand to more than the limit of 2 MiB");
    }
    if (depth > Documents.MAX_DEPTH) {
      throw SyntaxException.tooDeep(line);
    }
    if (node instanceof Node.Sequence sequence) {
      for (Node item : sequence.items()) {
        countExpansion(item, depth + 1, line);
      }
    } else if (node instanceof Node.Mapping mapping) {
      for (Node.Member member : mapping.members()) {
        aliasedSize += member.key().length();
        countExpansion(member.value(), depth + 1, line);
      }
    }
  }
}
