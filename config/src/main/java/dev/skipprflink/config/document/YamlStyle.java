package dev.skipprflink.config.document;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes values as YAML that any reader takes back unchanged.
 *
 * @param step by how much a map is indented below its key
 * @param listStep likewise for a list's dashes, which may be 0
 * @param asciiOnly whether other characters are escaped, for a file of uncertain encoding
 */
record YamlStyle(int step, int listStep, boolean asciiOnly) {
  private static final String START = "(?:[\\p{L}_/]|\\.\\.?/)";
  private static final Pattern PLAIN_IN_FLOW = Pattern.compile(START + "[\\p{L}\\p{N}_./@+=-]*+");
  private static final Pattern PLAIN_IN_BLOCK =
      Pattern.compile(START + "[\\p{L}\\p{N}_./@+=:*?&%-]*+(?<!:)");

  /** On one line. A text keeps the quotes of the value that it replaces, where it can. */
  String inline(Object value, boolean inFlow, Span.Form replaced) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(member -> flowMember(member.getKey(), member.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> inline(item, true, Span.Form.PLAIN))
          .collect(Collectors.joining(", ", "[", "]"));
    }
    return value instanceof Bare bare ? bare.text() : text((String) value, inFlow, replaced);
  }

  String flowMember(Object key, Object value) {
    return inline(key, true, Span.Form.PLAIN) + ": " + inline(value, true, Span.Form.PLAIN);
  }

  /** A key and its value, as lines that each start with a line break. */
  String blockMember(Object key, Object value, int indent, boolean valueInline) {
    return newLine(indent)
        + inline(key, false, Span.Form.PLAIN)
        + ":"
        + (valueInline || !hasContent(value)
            ? " " + inline(value, false, Span.Form.PLAIN)
            : below(value, indent));
  }

  /** The lines of a map or list that has content, under a key with this indentation. */
  String below(Object value, int keyIndent) {
    StringBuilder lines = new StringBuilder();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, member) -> lines.append(blockMember(key, member, keyIndent + step, false)));
    } else {
      for (Object item : (List<?>) value) {
        lines.append(newLine(keyIndent + listStep)).append("- ");
        lines.append(inline(item, false, Span.Form.PLAIN));
      }
    }
    return lines.toString();
  }

  static boolean hasContent(Object value) {
    return (value instanceof Map<?, ?> map && !map.isEmpty())
        || (value instanceof List<?> list && !list.isEmpty());
  }

  static String newLine(int indent) {
    return "\n" + " ".repeat(indent);
  }

  private String text(String text, boolean inFlow, Span.Form replaced) {
    if (replaced != Span.Form.DOUBLE_QUOTED && text.codePoints().noneMatch(this::needsEscape)) {
      if (replaced == Span.Form.SINGLE_QUOTED) {
        return "'" + text.replace("'", "''") + "'";
      }
      if ((inFlow ? PLAIN_IN_FLOW : PLAIN_IN_BLOCK).matcher(text).matches()
          && !Bare.looksTyped(text)) {
        return text;
      }
    }
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints().forEach(c -> quoted.append(escaped(c)));
    return quoted.append('"').toString();
  }

  private String escaped(int c) {
    int named = "\"\\\n\r\t".indexOf(c);
    if (named >= 0) {
      return "\\" + "\"\\nrt".charAt(named);
    }
    if (!needsEscape(c)) {
      return Character.toString(c);
    }
    return Character.isBmpCodePoint(c)
        ? "\\u" + HexFormat.of().toHexDigits((char) c)
        : "\\U" + HexFormat.of().toHexDigits(c);
  }

  private boolean needsEscape(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL, Character.FORMAT, Character.SURROGATE, Character.UNASSIGNED -> true;
      default -> c > '~' && (asciiOnly || Character.isSpaceChar(c));
    };
  }
}
