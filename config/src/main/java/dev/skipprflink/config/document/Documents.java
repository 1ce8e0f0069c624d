package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Parses a configuration file in the format that its name gives. */
public final class Documents {
  static final int MAX_DEPTH = 32;

  private Documents() {}

  public static Node parseYaml(String text) throws SyntaxException {
    return YamlReader.read(text);
  }

  /** Anything but {@code .toml} and {@code .json} is YAML. Only the parser in use is loaded. */
  public static Node parse(String fileName, String text) throws SyntaxException {
    if (isYaml(fileName)) {
      return parseYaml(text);
    }
    return fileName.toLowerCase(Locale.ROOT).endsWith(".toml")
        ? TomlReader.read(text)
        : JsonReader.read(text);
  }

  public static boolean isYaml(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return !name.endsWith(".toml") && !name.endsWith(".json");
  }

  /** A YAML text that means the same. */
  public static String toYaml(Node root) throws SyntaxException {
    if (root instanceof Node.Empty
        || (root instanceof Node.Mapping map && map.members().isEmpty())) {
      return "";
    }
    if (!(root instanceof Node.Mapping mapping)) {
      throw new SyntaxException(root.line(), "expected a map of keys, such as pipelines");
    }
    return YamlEditor.rewrite(SavedText.of(new byte[0]), members(mapping))
        .orElseThrow(
            () -> new SyntaxException(0, "the file cannot be spelt as YAML; write a skippr.yml"))
        .text();
  }

  private static Map<String, Object> members(Node.Mapping mapping) throws SyntaxException {
    Map<String, Object> members = new LinkedHashMap<>();
    for (Node.Member member : mapping.members()) {
      if (members.put(member.key(), value(member.value())) != null) {
        throw new SyntaxException(member.line(), "a key is written twice; keep one");
      }
    }
    return members;
  }

  private static Object value(Node node) throws SyntaxException {
    if (node instanceof Node.Mapping mapping) {
      return members(mapping);
    }
    if (node instanceof Node.Sequence sequence) {
      List<Object> items = new ArrayList<>();
      for (Node item : sequence.items()) {
        items.add(value(item));
      }
      return items;
    }
    if (node instanceof Node.Scalar scalar) {
      return scalar.text().matches("true|false|0|[1-9]\\d*+")
          ? new Bare(scalar.text())
          : scalar.text();
    }
    return Bare.NULL;
  }
}
