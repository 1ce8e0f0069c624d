package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.KeyTable;
import dev.skipprflink.job.decode.rules.NumberRange;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  void addField(Shape field) {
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
    return kind == Kind.LONG ? numbers.type() : new ColumnType(kind, 0, 0);
  }
}
