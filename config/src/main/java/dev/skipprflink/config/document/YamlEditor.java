package dev.skipprflink.config.document;

import dev.skipprflink.config.document.Splices.Slot;
import dev.skipprflink.config.document.Splices.Splice;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Edits a YAML text until it means a wanted value, and leaves the rest as it was written. Each
 * round parses the text and mends its first difference, so the result is always checked, and an
 * alias that an edit has changed along with its anchor is put right in a later round.
 */
public final class YamlEditor {
  private final Span root;
  private final Splices splices;

  private YamlEditor(SavedText file) throws SyntaxException {
    String text = file.text();
    root = SpanBuilder.read(text);
    splices = new Splices(text, root, file.guessedEncoding());
  }

  /** What the text means, as maps, lists, strings and {@link Bare}s. Aliases share their value. */
  public static Object read(String text) throws SyntaxException {
    return SpanBuilder.read(text).value();
  }

  /** Absent if the text is laid out in a way that cannot be edited, such as with {@code ? key}. */
  public static Optional<SavedText> rewrite(SavedText file, Map<String, Object> wanted) {
    SavedText edited = file;
    try {
      YamlEditor editor = new YamlEditor(edited);
      for (long left = 2 * (editor.root.all().count() + size(wanted)); left > 0; left--) {
        if (editor.root.value().equals(wanted)) {
          return Optional.of(edited);
        }
        Optional<Splice> next = editor.next(wanted);
        if (next.isEmpty()) {
          break;
        }
        edited = edited.replace(next.get().start(), next.get().end(), next.get().text());
        editor = new YamlEditor(edited);
      }
      return Optional.empty();
    } catch (SyntaxException brokenByAnEdit) {
      return Optional.empty();
    }
  }

  private Optional<Splice> next(Map<?, ?> wanted) {
    Optional<Splice> next =
        root.children().isEmpty() ? Optional.of(splices.fill(wanted)) : inMap(root, wanted);
    return next.filter(splice -> !(wanted.isEmpty() || splice.end() < splice.start()));
  }

  private Optional<Splice> inSlot(Slot slot, Object wanted) {
    Span old = slot.value();
    if (old.value().equals(wanted)) {
      return Optional.empty();
    }
    if (old.isMap()
        && !old.children().isEmpty()
        && wanted instanceof Map<?, ?> map
        && !map.isEmpty()) {
      return inMap(old, map);
    }
    if (old.isCollection()
        && !old.isMap()
        && wanted instanceof List<?> list
        && list.size() == old.children().size()) {
      return IntStream.range(0, list.size())
          .mapToObj(
              i -> inSlot(new Slot(old, Optional.empty(), old.children().get(i)), list.get(i)))
          .flatMap(Optional::stream)
          .findFirst();
    }
    return Optional.of(replace(slot, wanted));
  }

  private Optional<Splice> inMap(Span map, Map<?, ?> wanted) {
    List<Span.Member> members = map.members();
    Map<?, ?> present = (Map<?, ?>) map.value();
    Map<Object, Object> inherited = new LinkedHashMap<>(present);
    for (Span.Member member : members) {
      inherited.remove(member.name());
      if (!member.merges() && wanted.containsKey(member.name())) {
        Optional<Splice> inner = inSlot(slot(map, member), wanted.get(member.name()));
        if (inner.isPresent()) {
          return inner;
        }
      }
    }
    for (Map.Entry<?, ?> member : wanted.entrySet()) {
      if (!member.getValue().equals(present.get(member.getKey()))) {
        return Optional.of(splices.add(map, member.getKey(), member.getValue()));
      }
    }
    boolean inheritsTooMuch = inherited.keySet().retainAll(wanted.keySet());
    for (int i = 0; i < members.size(); i++) {
      Span.Member member = members.get(i);
      if (member.merges() && inheritsTooMuch && !inherited.isEmpty()) {
        return Optional.of(replace(slot(map, member), inherited));
      }
      if (member.merges() ? inheritsTooMuch : !wanted.containsKey(member.name())) {
        Optional<Splice> expansion = freeAnchors(member.key().start(), member.value().end());
        return Optional.of(expansion.orElse(splices.remove(map, i)));
      }
    }
    return Optional.empty();
  }

  private Splice replace(Slot slot, Object wanted) {
    Span old = slot.value();
    // What a merge key names must stay a map.
    boolean anchorServes = old.isMap() == wanted instanceof Map;
    Optional<Splice> expansion = freeAnchors(old.start() + (anchorServes ? 1 : 0), old.end());
    return expansion.orElseGet(() -> splices.replace(slot, wanted));
  }

  /** Expands an alias of an anchor that is about to go. */
  private Optional<Splice> freeAnchors(int start, int end) {
    return root.all()
        .filter(span -> span.start() >= end && span.target() >= start && span.target() < end)
        .findFirst()
        .map(splices::expand);
  }

  private static Slot slot(Span map, Span.Member member) {
    return new Slot(map, Optional.of(member.key()), member.value());
  }

  private static long size(Object value) {
    Collection<?> inner = value instanceof List<?> list ? list : List.of();
    if (value instanceof Map<?, ?> map) {
      inner = map.values();
    }
    return 1 + inner.stream().mapToLong(YamlEditor::size).sum();
  }
}
