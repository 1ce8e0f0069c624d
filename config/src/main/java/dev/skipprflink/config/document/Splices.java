package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out the smallest change to a YAML text for one change of meaning. No comment is lost. */
final class Splices {
  record Splice(int start, int end, String text) {}

  /**
   * Where a value stands.
   *
   * @param key absent for a list's item
   */
  record Slot(Span parent, Optional<Span> key, Span value) {}

  private final String text;
  private final Span root;
  private final YamlStyle style;

  Splices(String text, Span root, boolean asciiOnly) {
    this.text = text;
    this.root = root;
    int step = firstStep(true).orElse(2);
    this.style = new YamlStyle(step, firstStep(false).orElse(step), asciiOnly);
  }

  /** Gives an empty document its first keys. */
  Splice fill(Map<?, ?> members) {
    String lines = style.below(members, -style.step());
    String comments = commentLines(root.start(), root.end(), 0);
    String filled = comments + lines + (text.startsWith("\n", root.end()) ? "" : "\n");
    return new Splice(
        root.start(), root.end(), filled.substring(column(root.start()) == 0 ? 1 : 0));
  }

  Splice add(Span map, Object key, Object value) {
    Span.Member last = map.members().get(map.members().size() - 1);
    int indent = column(last.key().start());
    int end = last.value().end();
    if (map.form() == Span.Form.FLOW) {
      String comma = last.value().start() == end ? " ," : ",";
      String gap = startsLine(last.key().start()) ? YamlStyle.newLine(indent) : " ";
      return new Splice(end, end, comma + gap + style.flowMember(key, value));
    }
    end = lineEnd(end);
    while (end < text.length() && isCommentWithin(end + 1, indent)) {
      end = lineEnd(end + 1);
    }
    boolean likeNeighbour =
        map.start() != root.start()
            && last.value().form() == Span.Form.FLOW
            && YamlStyle.hasContent(last.value().value());
    boolean spaced =
        value instanceof Map && text.startsWith("\n\n", last.key().start() - indent - 2);
    return new Splice(
        end, end, (spaced ? "\n" : "") + style.blockMember(key, value, indent, likeNeighbour));
  }

  /** Removes one of a map's several members. */
  Splice remove(Span map, int index) {
    List<Span.Member> members = map.members();
    int start = members.get(index).key().start();
    int end = members.get(index).value().end();
    int indent = column(start);
    if (map.form() == Span.Form.FLOW) {
      return index + 1 < members.size()
          ? inFlow(start, members.get(index + 1).key().start(), "")
          : inFlow(members.get(index - 1).value().end(), end, "");
    }
    end = lineEnd(end);
    String comments = commentLines(start, end, indent).stripLeading();
    if (!comments.isEmpty() || !startsLine(start)) {
      return new Splice(start, end, comments);
    }
    return start == indent ? new Splice(0, end + 1, "") : new Splice(start - indent - 1, end, "");
  }

  /** The value keeps its anchor. */
  Splice replace(Slot slot, Object value) {
    Span old = slot.value();
    boolean inFlow = slot.parent().form() == Span.Form.FLOW;
    String anchor = old.anchor().isEmpty() ? "" : "&" + old.anchor() + " ";
    String space = old.start() == old.end() ? " " : "";
    String inline = anchor + style.inline(value, inFlow, old.form());
    if (inFlow) {
      return inFlow(old.start(), old.end(), space + inline);
    }
    boolean wasInline =
        old.form() == Span.Form.FLOW ? !old.children().isEmpty() : old.form() == Span.Form.ALIAS;
    boolean asBlock = slot.key().isPresent() && YamlStyle.hasContent(value) && !wasInline;
    int start = old.start();
    if (slot.key().isPresent() && (asBlock || old.form() == Span.Form.BLOCK)) {
      start = text.indexOf(':', slot.key().get().end()) + 1;
      space = " ";
    }
    int indent = column(slot.key().orElse(old).start());
    int end = lineEnd(old.end());
    int firstLineEnd = lineEnd(start);
    String comments =
        trailingComment(start, firstLineEnd)
            + commentLines(firstLineEnd, end, asBlock ? indent + style.step() : indent);
    return new Splice(
        start,
        end,
        asBlock
            ? (" " + anchor).stripTrailing() + comments + style.below(value, indent)
            : space + inline + comments);
  }

  /** Writes out what an alias stands for. */
  Splice expand(Span alias) {
    return new Splice(alias.start(), alias.end(), style.inline(alias.value(), true, alias.form()));
  }

  private Splice inFlow(int start, int end, String replacement) {
    String comments = commentLines(start, end, column(start));
    String after = comments.isEmpty() ? "" : comments + YamlStyle.newLine(column(start));
    return new Splice(start, end, replacement + after);
  }

  /** The comment that ends this part of a line, with the spaces before it. */
  private String trailingComment(int start, int end) {
    List<Integer> found = comments(start, end);
    if (found.isEmpty()) {
      return "";
    }
    int gap = text.substring(start, found.get(0)).stripTrailing().length();
    return text.substring(start + gap, end);
  }

  private String commentLines(int start, int end, int indent) {
    return comments(start, end).stream()
        .map(at -> YamlStyle.newLine(indent) + text.substring(at, lineEnd(at)))
        .collect(Collectors.joining());
  }

  /** Where the comments start: at each line's first # that is not part of a value. */
  private List<Integer> comments(int start, int end) {
    BitSet values = new BitSet();
    for (Span span : root.all().filter(each -> !each.isCollection()).toList()) {
      int from = span.form() == Span.Form.BLOCK_TEXT ? lineEnd(span.start()) : span.start();
      values.set(Math.min(from, span.end()), span.end());
    }
    List<Integer> comments = new ArrayList<>();
    int at = text.indexOf('#', start);
    while (at >= 0 && at < end) {
      if (!values.get(at)) {
        comments.add(at);
      }
      at = text.indexOf('#', values.get(at) ? at + 1 : lineEnd(at));
    }
    return comments;
  }

  /** How far the file's first nested block map, or else list, is indented below its key. */
  private Optional<Integer> firstStep(boolean ofMap) {
    return root.all()
        .flatMap(span -> span.members().stream())
        .filter(each -> each.value().form() == Span.Form.BLOCK && each.value().isMap() == ofMap)
        .map(
            each ->
                indentation(each.value().children().get(0).start()) - column(each.key().start()))
        .filter(step -> step >= (ofMap ? 1 : 0))
        .findFirst();
  }

  private boolean isCommentWithin(int lineStart, int indent) {
    int own = indentation(lineStart);
    return own >= Math.max(indent, 1) && text.startsWith("#", lineStart + own);
  }

  private int indentation(int position) {
    String line = text.substring(position - column(position), lineEnd(position));
    return line.length() - line.stripLeading().length();
  }

  private boolean startsLine(int position) {
    return indentation(position) == column(position);
  }

  private int column(int position) {
    return position - text.lastIndexOf('\n', position - 1) - 1;
  }

  private int lineEnd(int position) {
    int end = text.indexOf('\n', position);
    return end < 0 ? text.length() : end;
  }
}
