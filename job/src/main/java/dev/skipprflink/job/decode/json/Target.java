package dev.skipprflink.job.decode.json;

import dev.skipprflink.job.decode.build.ArrayBuilder;
import dev.skipprflink.job.decode.build.BitsBuilder;
import dev.skipprflink.job.decode.build.ColumnBuilder;
import dev.skipprflink.job.decode.build.RecordBuilder;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.List;
import java.util.Map;

/** A column as {@link RowScanner} needs it: all that it asks per value, in fields of one object. */
final class Target {
  final int number;
  final ColumnType type;
  final Kind kind;
  final int columns;

  /** The nesting of an object or array that stands here; one for the row. */
  final int depth;

  final ColumnBuilder builder;
  final KeyTable keys;
  final Target[] fields;
  final Target element;

  /** Takes the fractions of a long column, or is null. Arrays leave theirs to Jackson. */
  final BitsBuilder sibling;

  /** The last object in which the scanner met this field. */
  long lastObject;

  /** Makes the whole tree, and adds each target to {@code all} at the index of its number. */
  Target(Slot slot, ColumnBuilder builder, BitsBuilder sibling, int depth, List<Target> all) {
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
    this.number = all.size();
    all.add(this);
  }

  private static BitsBuilder siblingOf(Slot field, RecordBuilder record) {
    return field
        .sibling()
        .filter(sibling -> sibling.kind() == Kind.DOUBLE)
        .map(sibling -> (BitsBuilder) record.field(sibling.position()))
        .orElse(null);
  }
}
