package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads TOML. */
final class TomlReader {
  private static final List<Causes.Known> CAUSES =
      List.of(
          new Causes.Known("previously defined", "duplicate key or table; keep one"),
          new Causes.Known("escape sequence", Causes.BACKSLASH),
          new Causes.Known(
              "Nesting", "values nest more than " + Documents.MAX_DEPTH + " levels deep"),
          new Causes.Known("expected . or =", "a key must be followed by ="),
          new Causes.Known("expected a value", "a value is missing, or text is not in quotes"));

  private TomlReader() {}

  static Node read(String text) throws SyntaxException {
    TomlParseResult result =
        Toml.parse(text, TomlParseOptions.sourceless().withMaxNestingDepth(Documents.MAX_DEPTH));
    if (result.hasErrors()) {
      TomlParseError error = result.errors().get(0);
      TomlPosition at = error.position();
      String cause = Causes.of(error.getMessage(), Causes.line(text, at.line()), CAUSES);
      throw new SyntaxException(
          at.line(), "not valid TOML at column " + at.column() + ": " + cause);
    }
    return value(result, 1, 0);
  }

  private static Node value(Object value, int line, int depth) throws SyntaxException {
    if (depth > Documents.MAX_DEPTH) {
      throw SyntaxException.tooDeep(line);
    }
    if (value instanceof TomlTable table) {
      List<Node.Member> members = new ArrayList<>();
      for (Map.Entry<String, Object> entry : table.entrySet()) {
        int keyLine = table.inputPositionOf(List.of(entry.getKey())).line();
        members.add(
            new Node.Member(keyLine, entry.getKey(), value(entry.getValue(), keyLine, depth + 1)));
      }
      return new Node.Mapping(line, List.copyOf(members));
    }
    if (value instanceof TomlArray array) {
      List<Node> items = new ArrayList<>();
      for (int i = 0; i < array.size(); i++) {
        items.add(value(array.get(i), array.inputPositionOf(i).line(), depth + 1));
      }
      return new Node.Sequence(line, List.copyOf(items));
    }
    return new Node.Scalar(line, value.toString());
  }
}
