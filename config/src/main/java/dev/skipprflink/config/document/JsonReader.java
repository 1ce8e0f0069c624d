package dev.skipprflink.config.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON, allowing the comments and trailing commas that people leave in config files. */
final class JsonReader {
  private static final List<Causes.Known> CAUSES =
      List.of(
          new Causes.Known("end-of-input", "the file ends before a quote or bracket is closed"),
          new Causes.Known("expecting comma", "a comma is missing"),
          new Causes.Known("expecting a colon", "a colon is missing"),
          new Causes.Known("escape sequence", Causes.BACKSLASH),
          new Causes.Known("character escape", Causes.BACKSLASH),
          new Causes.Known("unquoted character", "text in quotes holds a tab or a line break"),
          new Causes.Known("double-quote", "a key must be in double quotes"),
          new Causes.Known("JSON String", "text must be in double quotes"));

  private JsonReader() {}

  static Node read(String text) throws SyntaxException {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    try (JsonParser parser = factory.createParser(text)) {
      return document(parser, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Node document(JsonParser parser, String text) throws SyntaxException {
    try {
      Node root = parser.nextToken() == null ? new Node.Empty(1) : value(parser, 0);
      if (parser.nextToken() != null) {
        throw new SyntaxException(line(parser), "a second JSON document starts here; keep one");
      }
      return root;
    } catch (IOException e) {
      JsonLocation at = parser.currentLocation();
      String cause =
          Causes.of(String.valueOf(e.getMessage()), Causes.line(text, at.getLineNr()), CAUSES);
      throw new SyntaxException(
          at.getLineNr(), "not valid JSON near column " + at.getColumnNr() + ": " + cause);
    }
  }

  private static Node value(JsonParser parser, int depth) throws IOException, SyntaxException {
    int line = line(parser);
    if (depth > Documents.MAX_DEPTH) {
      throw SyntaxException.tooDeep(line);
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      List<Node.Member> members = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        int keyLine = line(parser);
        String key = parser.currentName();
        parser.nextToken();
        members.add(new Node.Member(keyLine, key, value(parser, depth + 1)));
      }
      return new Node.Mapping(line, List.copyOf(members));
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(parser, depth + 1));
      }
      return new Node.Sequence(line, List.copyOf(items));
    }
    return parser.hasToken(JsonToken.VALUE_NULL)
        ? new Node.Empty(line)
        : new Node.Scalar(line, parser.getText());
  }

  private static int line(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }
}
