package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.parser.Parser;

/** Builds {@link Span}s from the events of a text that {@link YamlTreeBuilder} has accepted. */
final class SpanBuilder {
  private final Parser parser;
  private final String text;
  private final Map<String, Span> anchors = new HashMap<>();

  /** The parser counts code points. */
  private final int[] charIndex;

  private SpanBuilder(Parser parser, int[] source) {
    this.parser = parser;
    this.text = new String(source, 0, source.length);
    this.charIndex = new int[source.length + 1];
    for (int i = 0; i < source.length; i++) {
      charIndex[i + 1] = charIndex[i] + Character.charCount(source[i]);
    }
  }

  static Span read(String text) throws SyntaxException {
    YamlReader.read(text);
    return YamlReader.read(text, (parser, source) -> new SpanBuilder(parser, source).document());
  }

  private Span document() throws SyntaxException {
    Span root = leaf(Span.Form.PLAIN, text.length(), text.length(), "", Bare.NULL);
    parser.next();
    while (root.value().equals(Bare.NULL) && parser.next().getEventId() == Event.ID.DocumentStart) {
      root = value();
      parser.next();
    }
    return root;
  }

  private Span value() throws SyntaxException {
    NodeEvent event = (NodeEvent) parser.next();
    int start = index(event.getStartMark());
    int end = index(event.getEndMark());
    if (event instanceof AliasEvent alias) {
      Span target = anchors.get(alias.getAlias().getValue());
      return new Span(Span.Form.ALIAS, start, end, "", target.value(), List.of(), target.start());
    }
    String anchor = event.getAnchor().map(Anchor::getValue).orElse("");
    Span span =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, start, end, anchor)
            : collection((CollectionStartEvent) event, start, anchor);
    anchors.put(anchor, span);
    return span;
  }

  private Span scalar(ScalarEvent event, int start, int end, String anchor) {
    String written = event.getValue();
    return switch (event.getScalarStyle()) {
      case SINGLE_QUOTED -> leaf(Span.Form.SINGLE_QUOTED, start, end, anchor, written);
      case DOUBLE_QUOTED -> leaf(Span.Form.DOUBLE_QUOTED, start, end, anchor, written);
      case LITERAL, FOLDED ->
          leaf(
              Span.Form.BLOCK_TEXT,
              start,
              start + text.substring(start, end).stripTrailing().length(),
              anchor,
              written);
      default -> {
        Object plain = Bare.looksTyped(written) ? new Bare(written) : written;
        boolean isNull = YamlTreeBuilder.NULLS.contains(written);
        yield leaf(Span.Form.PLAIN, start, end, anchor, isNull ? Bare.NULL : plain);
      }
    };
  }

  private Span collection(CollectionStartEvent event, int start, String anchor)
      throws SyntaxException {
    List<Span> children = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd) && !parser.checkEvent(Event.ID.MappingEnd)) {
      children.add(value());
    }
    int closed = index(parser.next().getEndMark());
    return new Span(
        event.isFlow() ? Span.Form.FLOW : Span.Form.BLOCK,
        start,
        event.isFlow() ? closed : children.get(children.size() - 1).end(),
        anchor,
        event instanceof SequenceStartEvent
            ? children.stream().map(Span::value).toList()
            : map(children),
        children,
        -1);
  }

  private static Map<Object, Object> map(List<Span> children) throws SyntaxException {
    Map<Object, Object> map = new LinkedHashMap<>();
    List<Object> merged = new ArrayList<>();
    for (int i = 0; i < children.size(); i += 2) {
      Span.Member member = new Span.Member(children.get(i), children.get(i + 1));
      Object value = member.value().value();
      if (member.merges()) {
        merged.addAll(value instanceof List<?> several ? several : List.of(value));
      } else if (map.putIfAbsent(member.name(), value) != null) {
        throw new SyntaxException(0, "a key is given twice; keep one");
      }
    }
    for (Object other : merged) {
      ((Map<?, ?>) other).forEach(map::putIfAbsent);
    }
    return map;
  }

  private static Span leaf(Span.Form form, int start, int end, String anchor, Object value) {
    return new Span(form, start, end, anchor, value, List.of(), -1);
  }

  private int index(Optional<Mark> mark) {
    return charIndex[mark.orElseThrow().getIndex()];
  }
}
