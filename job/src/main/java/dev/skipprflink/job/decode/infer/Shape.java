package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.KeyTable;
import dev.skipprflink.job.decode.rules.NumberRange;
import dev.skipprflink.job.decode.rules.Siblings;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the records so far have held in one place: a field, an element, or the row itself. */
final class Shape {
  /** The column that this place has already, whose type is settled; or null. */
  final Slot saved;

  /** The fields in first-seen order, numbered alike in {@link #keys}. */
  private List<Shape> fields = new ArrayList<>();

  private Map<String, Shape> fieldsByKey = new HashMap<>();
  private final String key;
  private KeyTable keys;

  Shape element;

  /** Null while only hollow values were seen. All numbers count as {@code LONG} here. */
  Kind kind;

  NumberRange numbers = NumberRange.EMPTY;

  /** How many columns the fields of a record come to. */
  int fieldColumns;

  /** The dotted paths from here to the time fields. An empty one means that this is one. */
  private List<String> timePaths = List.of();

  Shape(String key) {
    this.key = key;
    this.saved = null;
  }

  Shape(String key, Slot saved) {
    this.key = key;
    this.saved = saved;
    this.kind = saved.kind();
    if (kind == Kind.ARRAY) {
      element = new Shape(Column.ELEMENT, saved.element());
    } else if (kind == Kind.RECORD) {
      saved.fields().forEach((fieldKey, field) -> addField(new Shape(fieldKey, field)));
      saved.siblings().forEach((fieldKey, field) -> addField(new Shape(fieldKey, field)));
      fieldColumns = saved.columns() - 1;
    }
  }

  String key() {
    return key;
  }

  List<Shape> fields() {
    return fields;
  }

  /** The field of this key, or null. */
  Shape field(String fieldKey) {
    return fieldsByKey.get(fieldKey);
  }

  KeyTable keys() {
    if (keys == null) {
      keys = new KeyTable();
    }
    return keys;
  }

  void setTimePaths(List<String> paths) {
    timePaths = paths;
    fields.forEach(this::passTimePathsTo);
  }

  boolean isTimeField() {
    return timePaths.contains("");
  }

  /** The step may also be a flattened field, whose dots have become underscores. */
  private void passTimePathsTo(Shape field) {
    if (!timePaths.isEmpty()) {
      List<String> rest = new ArrayList<>();
      for (String path : timePaths) {
        if (path.equals(field.key) || path.replace('.', '_').equals(field.key)) {
          rest.add("");
        } else if (path.startsWith(field.key + ".")) {
          rest.add(path.substring(field.key.length() + 1));
        }
      }
      field.setTimePaths(rest);
    }
  }

  void addField(Shape field) {
    passTimePathsTo(field);
    fields.add(field);
    fieldsByKey.put(field.key, field);
    keys().add(field.key);
  }

  void removeLastField() {
    fieldsByKey.remove(fields.remove(fields.size() - 1).key);
    keys.removeLast();
  }

  /** Lets go of what was inside a place that has become text, and returns the way back. */
  Runnable detachChildren() {
    List<Shape> oldFields = fields;
    Map<String, Shape> oldFieldsByKey = fieldsByKey;
    KeyTable oldKeys = keys;
    Shape oldElement = element;
    fields = List.of();
    fieldsByKey = Map.of();
    keys = null;
    element = null;
    return () -> {
      fields = oldFields;
      fieldsByKey = oldFieldsByKey;
      keys = oldKeys;
      element = oldElement;
    };
  }

  /** How many columns this comes to, with all those inside it. */
  int columns() {
    if (kind == Kind.RECORD) {
      return 1 + fieldColumns;
    }
    if (kind == Kind.ARRAY) {
      return 1 + element.columns();
    }
    return kind == null ? 0 : 1;
  }

  /** The type of a new column for these values. */
  ColumnType type() {
    Optional<Kind> ofSibling = Siblings.kindOf(key);
    if (ofSibling.isPresent()) {
      return new ColumnType(ofSibling.get(), 0, 0);
    }
    return kind == Kind.LONG ? numbers.type() : new ColumnType(kind, 0, 0);
  }
}
