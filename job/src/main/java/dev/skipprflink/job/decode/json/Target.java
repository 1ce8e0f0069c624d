package dev.skipprflink.job.decode.json;

import dev.skipprflink.job.decode.build.ArrayBuilder;
import dev.skipprflink.job.decode.build.BitsBuilder;
import dev.skipprflink.job.decode.build.ColumnBuilder;
import dev.skipprflink.job.decode.build.RecordBuilder;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A column as {@link RowScanner} needs it: all that it asks per value, in fields of one object. */
final class Target {
  private static final int MAX_SPELLINGS = 4;

  final int number;
  final ColumnType type;
  final Kind kind;
  final int columns;

  /** The nesting of an object or array that stands here; one for the row. */
  final int depth;

  final ColumnBuilder builder;
  final KeyTable keys;

  /** By the number of the key. A field may have several. Null for a key that is ignored. */
  Target[] fields;

  /** See {@link Slot#expected}. */
  final Target[] expected;

  final Slot slot;

  /** Whether its table allows less than its type does. */
  final boolean hasForm;

  final Target element;

  /** Takes the fractions of a long column, or is null. Arrays leave theirs to Jackson. */
  final BitsBuilder sibling;

  /** The last object in which the scanner met this field. */
  long lastObject;

  /** Makes the whole tree, and adds each target to {@code all} at the index of its number. */
  Target(Slot slot, ColumnBuilder builder, BitsBuilder sibling, int depth, List<Target> all) {
    this.slot = slot;
    this.hasForm = slot.form() != Adopted.Form.PLAIN;
    this.type = slot.type();
    this.kind = slot.kind();
    this.columns = slot.columns();
    this.depth = depth;
    this.builder = builder;
    this.sibling = sibling;
    this.element =
        builder instanceof ArrayBuilder array
            ? new Target(slot.element(), array.elements(), null, depth + 1, all)
            : null;
    this.keys = kind == Kind.RECORD ? new KeyTable() : null;
    this.fields = new Target[slot.fields().size()];
    if (builder instanceof RecordBuilder record) {
      int next = 0;
      for (Map.Entry<String, Slot> entry : slot.fields().entrySet()) {
        Slot field = entry.getValue();
        keys.add(entry.getKey());
        fields[next++] =
            new Target(
                field, record.field(field.position()), siblingOf(field, record), depth + 1, all);
      }
    }
    this.expected =
        Arrays.stream(fields).filter(field -> field.slot.isExpected()).toArray(Target[]::new);
    addOtherKeys();
    this.number = all.size();
    all.add(this);
  }

  /**
   * Numbers another spelling of an adopted field's key. Returns it, or {@link KeyTable#UNKNOWN}.
   */
  int learn(String key) {
    Slot field = slot.fieldInAnyCase(key);
    if (field == null
        || fields.length >= MAX_SPELLINGS * slot.fields().size() + slot.otherKeys().size()) {
      return KeyTable.UNKNOWN;
    }
    return add(key, targetOf(field));
  }

  private void addOtherKeys() {
    for (String key : slot.otherKeys()) {
      Slot field = slot.fieldInAnyCase(key);
      if (field != null || slot.ignores(key)) {
        add(key, field == null ? null : targetOf(field));
      }
    }
  }

  private Target targetOf(Slot field) {
    return Arrays.stream(fields)
        .filter(each -> each != null && each.slot.equals(field))
        .findFirst()
        .orElseThrow();
  }

  private int add(String key, Target field) {
    keys.add(key);
    fields = Arrays.copyOf(fields, fields.length + 1);
    fields[fields.length - 1] = field;
    return fields.length - 1;
  }

  private static BitsBuilder siblingOf(Slot field, RecordBuilder record) {
    return field
        .sibling()
        .filter(sibling -> sibling.kind() == Kind.DOUBLE)
        .map(sibling -> (BitsBuilder) record.field(sibling.position()))
        .orElse(null);
  }
}
