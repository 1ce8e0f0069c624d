package dev.skipprflink.job.decode.rules;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A value as the input wrote it, before any column has given it a type. */
public sealed interface Value {
  record Null() implements Value {}

  record Bool(boolean value) implements Value {}

  /** A number by JSON's grammar, kept as text so that nothing is rounded. */
  record Numeric(String literal) implements Value {}

  record Text(String text) implements Value {}

  /** A cell of a format that has no types: a column of text keeps the text, others the meaning. */
  record Untyped(String text, Value meaning) implements Value {}

  record Items(List<Value> items) implements Value {}

  /** An object, with its keys in the order they were first written. */
  record Fields(Map<String, Value> fields) implements Value {}

  /** Whether this holds only nulls, objects and arrays, and so says nothing of its type. */
  default boolean isHollow() {
    if (this instanceof Items array) {
      return allHollow(array.items());
    }
    if (this instanceof Fields object) {
      return allHollow(object.fields().values());
    }
    return this instanceof Null;
  }

  /** Compact JSON, with numbers as they were written. */
  default String toJson() {
    StringBuilder json = new StringBuilder();
    appendJson(this, json);
    return json.toString();
  }

  private static boolean allHollow(Collection<Value> values) {
    for (Value value : values) {
      if (!value.isHollow()) {
        return false;
      }
    }
    return true;
  }

  private static void appendJson(Value value, StringBuilder json) {
    if (value instanceof Fields object) {
      json.append('{');
      String separator = "";
      for (Map.Entry<String, Value> field : object.fields().entrySet()) {
        appendQuoted(field.getKey(), json.append(separator));
        appendJson(field.getValue(), json.append(':'));
        separator = ",";
      }
      json.append('}');
    } else if (value instanceof Items array) {
      json.append('[');
      String separator = "";
      for (Value item : array.items()) {
        appendJson(item, json.append(separator));
        separator = ",";
      }
      json.append(']');
    } else if (value instanceof Text text) {
      appendQuoted(text.text(), json);
    } else if (value instanceof Untyped cell) {
      appendQuoted(cell.text(), json);
    } else if (value instanceof Numeric number) {
      json.append(number.literal());
    } else if (value instanceof Bool bool) {
      json.append(bool.value());
    } else {
      json.append("null");
    }
  }

  private static void appendQuoted(String text, StringBuilder json) {
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    json.append('"');
  }
}
