package dev.skipprflink.submitter.engine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.skipprflink.config.Environment;
import dev.skipprflink.config.HeldConfig;
import dev.skipprflink.config.SkipprException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A JSON object of a call. Every single value in it is text or null. It may hold secrets, so it has
 * no text form.
 */
final class Request {
  private static final JsonFactory JSON = new JsonFactory();

  private final Map<String, Object> fields;

  @SuppressWarnings("unchecked") // Every map comes from read.
  private Request(Object fields) {
    this.fields = (Map<String, Object>) fields;
  }

  static Request parse(byte[] json) throws IOException {
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      return new Request(read(parser));
    }
  }

  String call() {
    return text("call");
  }

  String text(String key) {
    return optional(key).orElseThrow();
  }

  Optional<String> optional(String key) {
    return Optional.ofNullable((String) fields.get(key));
  }

  boolean flag(String key) {
    return optional(key).map(Boolean::parseBoolean).orElse(false);
  }

  Optional<Path> path(String key) {
    try {
      return optional(key).map(Path::of);
    } catch (InvalidPathException e) {
      throw new SkipprException("'" + e.getInput() + "' is not a path: " + e.getReason() + ".", e);
    }
  }

  Map<String, Object> map(String key) {
    return new Request(fields.get(key)).fields;
  }

  List<String> texts(String key) {
    return ((List<?>) fields.get(key)).stream().map(String.class::cast).toList();
  }

  List<Request> objects(String key) {
    return ((List<?>) fields.get(key)).stream().map(Request::new).toList();
  }

  Path directory() {
    return path("directory").orElseThrow();
  }

  Environment environment() {
    Map<String, String> variables = new HashMap<>();
    map("environment").forEach((name, value) -> variables.put(name, (String) value));
    return Environment.of(variables);
  }

  HeldConfig config() {
    return new HeldConfig(directory(), path("file"), text("yaml"));
  }

  private static Object read(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Object> members = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.put(key, read(parser));
      }
      return members;
    }
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    return parser.currentToken() == JsonToken.VALUE_NULL ? null : parser.getText();
  }
}
