package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.job.batch.ArrowParts;
import dev.skipprflink.job.batch.WantedColumn;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.schema.GroupType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;

/**
 * A wanted column as one Parquet file has it. It turns the levels of its leaves into Arrow's form.
 */
final class StoredField {
  private final Column column;
  private final List<StoredField> children = new ArrayList<>();

  /** Those that the file has, at or below this field. None if it lacks the field. */
  private final List<StoredField> leaves = new ArrayList<>();

  private boolean isReadable = true;
  private ColumnDescriptor descriptor;

  /** The definition level from which it is not null. */
  private int present;

  /** The level from which it has a slot, since the array around it has an element. */
  private int placed;

  /** The number of arrays around it. */
  private int depth;

  StoredField(WantedColumn wanted, MessageType file) {
    this(wanted, file, file, List.of(), 0);
  }

  private StoredField(
      WantedColumn wanted, MessageType file, GroupType parent, List<String> above, int placed) {
    this.column = wanted.column();
    Optional<Type> found =
        parent.getFields().stream()
            .filter(field -> field.getId() != null && field.getId().intValue() == wanted.storedId())
            .findFirst();
    if (found.isEmpty()) {
      // Without ids, only the table's mapping of names can tell that it is not there.
      isReadable = parent.getFields().stream().allMatch(field -> field.getId() != null);
      return;
    }
    Type type = found.get();
    List<String> path = with(above, type.getName());
    String[] steps = path.toArray(String[]::new);
    this.placed = placed;
    this.present = file.getMaxDefinitionLevel(steps);
    this.depth = file.getMaxRepetitionLevel(steps);
    if (type.isRepetition(Type.Repetition.REPEATED)
        || type.isPrimitive() != wanted.children().isEmpty()) {
      isReadable = false;
    } else if (type.isPrimitive()) {
      descriptor = file.getColumnDescription(steps);
      isReadable = isStoredAsWanted(type.asPrimitiveType());
      leaves.add(this);
    } else {
      findChildren(wanted, file, type.asGroupType(), path);
    }
  }

  /** Whether its values need no conversion, and it has the layout of today's specification. */
  boolean isReadable() {
    return isReadable;
  }

  List<StoredField> leaves() {
    return leaves;
  }

  ColumnDescriptor descriptor() {
    return descriptor;
  }

  Column column() {
    return column;
  }

  /** Adds the batch that the readers of its leaves hold, in which it has this many slots. */
  void addTo(ArrowParts parts, int slots, Map<StoredField, LeafReader> readers) {
    if (leaves.isEmpty()) {
      parts.nulls(column, slots);
      return;
    }
    LeafReader levels = readers.get(leaves.get(0));
    byte[] validity =
        levels.values().count() == (descriptor == null ? levels.size() : slots)
            ? null
            : validity(levels, slots);
    int nulls = validity == null ? 0 : slots - BitSet.valueOf(validity).cardinality();
    parts.node(slots, nulls);
    parts.buffer(nulls == 0 ? new byte[0] : validity, nulls == 0 ? 0 : (slots + 7) / 8);
    switch (column.kind()) {
      case RECORD -> children.forEach(child -> child.addTo(parts, slots, readers));
      case ARRAY -> children.get(0).addTo(parts, addOffsets(levels, slots, parts), readers);
      default -> levels.values().spread(validity, slots, parts);
    }
  }

  /** Nulls and lengths are random, so these loops add up conditions where others would branch. */
  private byte[] validity(LeafReader levels, int slots) {
    int[] definitions = levels.definitions();
    int[] repetitions = levels.repetitions();
    byte[] bits = new byte[slots / 8 + Long.BYTES];
    long word = 0;
    int slot = 0;
    for (int i = 0, size = levels.size(); i < size; i++) {
      int isSlot = atLeast(definitions[i], placed) & atLeast(depth, repetitions[i]);
      word |= (long) (isSlot & atLeast(definitions[i], present)) << slot;
      slot += isSlot;
      if ((slot & 63) == 0 && isSlot == 1) {
        ByteSink.putLong(bits, slot / 8 - Long.BYTES, word);
        word = 0;
      }
    }
    ByteSink.putLong(bits, slot / 64 * Long.BYTES, word);
    return bits;
  }

  /** Returns the number of elements. */
  private int addOffsets(LeafReader levels, int slots, ArrowParts parts) {
    int[] definitions = levels.definitions();
    int[] repetitions = levels.repetitions();
    int[] offsets = new int[slots + 1];
    int elements = 0;
    for (int i = 0, slot = 0, size = levels.size(); i < size; i++) {
      slot += atLeast(definitions[i], placed) & atLeast(depth, repetitions[i]);
      elements += atLeast(definitions[i], present + 1) & atLeast(depth + 1, repetitions[i]);
      offsets[slot] = elements;
    }
    parts.buffer(offsets, offsets.length);
    return elements;
  }

  /** One or zero. */
  private static int atLeast(int level, int least) {
    return (least - 1 - level) >>> 31;
  }

  private void findChildren(
      WantedColumn wanted, MessageType file, GroupType group, List<String> path) {
    if (column.kind() == ColumnType.Kind.RECORD) {
      wanted
          .children()
          .forEach(child -> children.add(new StoredField(child, file, group, path, placed)));
    } else if (group.getFieldCount() == 1
        && !group.getType(0).isPrimitive()
        && group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
      GroupType entries = group.getType(0).asGroupType();
      children.add(
          new StoredField(
              wanted.children().get(0), file, entries, with(path, entries.getName()), present + 1));
    }
    children.forEach(child -> leaves.addAll(child.leaves));
    // With no leaf there are no levels to tell where it is null.
    isReadable = !leaves.isEmpty() && children.stream().allMatch(StoredField::isReadable);
  }

  private boolean isStoredAsWanted(PrimitiveType type) {
    PrimitiveTypeName physical = type.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    return switch (column.kind()) {
      case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
      case INT, DATE -> physical == PrimitiveTypeName.INT32;
      case LONG -> physical == PrimitiveTypeName.INT64;
      case FLOAT -> physical == PrimitiveTypeName.FLOAT;
      case DOUBLE -> physical == PrimitiveTypeName.DOUBLE;
      case STRING, BINARY -> physical == PrimitiveTypeName.BINARY;
      case TIMESTAMP, TIMESTAMPTZ ->
          meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
              && time.getUnit() == LogicalTypeAnnotation.TimeUnit.MICROS;
      case DECIMAL ->
          meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal
              && decimal.getScale() == column.type().scale()
              && physical != PrimitiveTypeName.BINARY
              && type.getTypeLength() <= ArrowParts.width(column.kind());
      case TIME, RECORD, ARRAY -> false;
    };
  }

  private static List<String> with(List<String> path, String step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }
}
