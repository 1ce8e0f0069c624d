package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.ColumnType;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Leads the values that do not fit their column to a sibling of their own type, by moving them to
 * the sibling's key. Such a key holds half of a surrogate pair, which no key of the input can.
 */
public final class Siblings {
  private static final char MARK = '\ud800';

  private Siblings() {}

  public static String key(String source, ColumnType.Kind kind) {
    return source + MARK + kind.name();
  }

  /** The key of one certain sibling, by its place among the columns of its record. */
  public static String keyAt(String source, int position) {
    return source + MARK + position;
  }

  /** The key in the input that fills the column of this key. */
  public static String sourceOf(String key) {
    int mark = markIn(key);
    return mark < 0 ? key : key.substring(0, mark);
  }

  /** What the column of this key is to be called. */
  public static String nameOf(String key) {
    return sourceOf(key)
        + kindOf(key).map(kind -> "_" + kind.name().toLowerCase(Locale.ROOT)).orElse("");
  }

  /** The kind of the sibling, if the key is one's. */
  public static Optional<ColumnType.Kind> kindOf(String key) {
    int mark = markIn(key);
    return mark < 0
        ? Optional.empty()
        : Optional.of(ColumnType.Kind.valueOf(key.substring(mark + 1)));
  }

  private static int markIn(String key) {
    int mark = key.lastIndexOf(MARK);
    return mark >= 0 && !Character.isLowSurrogate(key.charAt(mark + 1)) ? mark : -1;
  }

  /**
   * The record with its misfits moved. Unless {@code anyType}, those are only the numbers that are
   * too wide for a declared int or float.
   */
  public static Value.Fields route(Value.Fields object, Slot record, boolean anyType) {
    Map<String, Value> routed = new LinkedHashMap<>();
    object
        .fields()
        .forEach(
            (key, value) -> {
              Slot slot = record.field(key);
              if (slot != null && needsSibling(value, slot, anyType)) {
                String siblingKey = key(key, ownKind(value));
                Slot sibling = record.field(siblingKey);
                routed.put(siblingKey, sibling == null ? value : inside(value, sibling, anyType));
              } else {
                routed.put(key, slot == null ? value : inside(value, slot, anyType));
              }
            });
    return new Value.Fields(routed);
  }

  private static Value inside(Value value, Slot slot, boolean anyType) {
    if (value instanceof Value.Fields object && slot.kind() == ColumnType.Kind.RECORD) {
      return route(object, slot, anyType);
    }
    if (value instanceof Value.Items array && slot.kind() == ColumnType.Kind.ARRAY) {
      return new Value.Items(
          array.items().stream().map(item -> inside(item, slot.element(), anyType)).toList());
    }
    return value;
  }

  /** The kind of the sibling that the value would need, and that the record does not have. */
  static Optional<ColumnType.Kind> missingFor(Value value, Slot slot, Slot record) {
    if (slot.holdsLongs() && slot.takesSiblings() && Conversions.needsDouble(value)) {
      return Optional.of(slot.imagineSibling().kind()).filter(kind -> slot.sibling().isEmpty());
    }
    return needsSibling(value, slot, true)
        ? Optional.of(ownKind(value)).filter(kind -> record.field(key(slot.source(), kind)) == null)
        : Optional.empty();
  }

  private static boolean needsSibling(Value value, Slot slot, boolean anyType) {
    boolean narrow = slot.kind() == ColumnType.Kind.INT || slot.kind() == ColumnType.Kind.FLOAT;
    if ((!anyType && !narrow) || value.isHollow() || !slot.takesSiblings()) {
      return false;
    }
    ColumnType.Kind own = ownKind(value);
    if (!anyType && own != ColumnType.Kind.LONG && own != ColumnType.Kind.DOUBLE) {
      return false;
    }
    return own != slot.kind()
        && !(slot.kind() == ColumnType.Kind.LONG && Conversions.needsDouble(value))
        && Conversions.convert(value, slot.type()).isEmpty();
  }

  /** A number that is too wide for a long and for a double is kept as text. */
  private static ColumnType.Kind ownKind(Value value) {
    if (value instanceof Value.Untyped cell) {
      return ownKind(cell.meaning());
    }
    if (value instanceof Value.Numeric number) {
      ColumnType.Kind kind = NumberRange.EMPTY.with(number.literal()).type().kind();
      return kind == ColumnType.Kind.DECIMAL ? ColumnType.Kind.STRING : kind;
    }
    if (value instanceof Value.Fields) {
      return ColumnType.Kind.RECORD;
    }
    if (value instanceof Value.Items) {
      return ColumnType.Kind.ARRAY;
    }
    return value instanceof Value.Bool ? ColumnType.Kind.BOOLEAN : ColumnType.Kind.STRING;
  }
}
