package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Brings a record into the shape that ALTER TABLE gave its table. A value under a column's other
 * name, or for a column that was merged, moves to the key of the column that takes it. One for a
 * dropped column is left out.
 */
public final class Redirects {
  private Redirects() {}

  public static Value.Fields apply(Value.Fields object, Slot record) throws Rejection {
    if (!record.isAltered()) {
      return object;
    }
    Map<String, Value> moved = new LinkedHashMap<>();
    for (Map.Entry<String, Value> field : object.fields().entrySet()) {
      Value value = field.getValue();
      Optional<Slot> named = Optional.ofNullable(record.columnOf(field.getKey()));
      if (named.isEmpty() && !record.ignores(field.getKey())) {
        moved.put(field.getKey(), value);
      }
      Optional<Slot> taker = named.isEmpty() ? named : takerOf(value, named.get(), record);
      if (taker.isPresent()) {
        put(moved, field.getKey(), inside(value, taker.get()), taker.get());
      }
    }
    return new Value.Fields(moved);
  }

  /** Empty if the value belongs in a sibling that was dropped. */
  private static Optional<Slot> takerOf(Value value, Slot named, Slot record) throws Rejection {
    if (named.siblingId().isPresent() && takes(named, value)) {
      return Optional.of(named);
    }
    Slot first = record.fields().get(named.source());
    Optional<Kind> kind =
        first.removedSiblings().isEmpty()
            ? Optional.empty()
            : Siblings.missingFor(value, first, record)
                .filter(first.removedSiblings()::containsKey);
    if (kind.isEmpty()) {
      return Optional.of(first);
    }
    Optional<Slot> into = first.removedSiblings().get(kind.get());
    if (into.isPresent() && !takes(into.get(), value)) {
      throw Rejection.mismatch(into.get(), value);
    }
    return into;
  }

  private static boolean takes(Slot slot, Value value) {
    if (value.isHollow()) {
      return true;
    }
    return switch (slot.kind()) {
      case RECORD -> value instanceof Value.Fields;
      case ARRAY ->
          value instanceof Value.Items array
              && array.items().stream().allMatch(item -> takes(slot.element(), item));
      default -> Forms.convert(value, slot).isPresent();
    };
  }

  /** A source may send one value under two names while it changes over. */
  private static void put(Map<String, Value> moved, String given, Value value, Slot taker)
      throws Rejection {
    String key =
        taker.siblingId().isPresent() ? Siblings.key(taker.source(), taker.kind()) : taker.source();
    Value earlier = moved.get(key);
    if (earlier == null || earlier instanceof Value.Null) {
      moved.put(key, value);
    } else if (!(value instanceof Value.Null) && !agree(earlier, value, taker)) {
      throw new Rejection(
          FailureCode.DUPLICATE_FIELD,
          "Field '"
              + Excerpts.of(given)
              + "' and an earlier one have different values, and both belong in the column for '"
              + Excerpts.of(taker.path())
              + "' since ALTER TABLE. Have the source send only one of them");
    }
  }

  private static boolean agree(Value one, Value other, Slot slot) {
    Optional<Cell> cell = Forms.convert(one, slot);
    return one.equals(other) || (cell.isPresent() && cell.equals(Forms.convert(other, slot)));
  }

  private static Value inside(Value value, Slot slot) throws Rejection {
    if (value instanceof Value.Fields object && slot.kind() == Kind.RECORD) {
      return apply(object, slot);
    }
    if (!(value instanceof Value.Items array) || slot.kind() != Kind.ARRAY || !slot.isAltered()) {
      return value;
    }
    List<Value> items = new ArrayList<>(array.items().size());
    for (Value item : array.items()) {
      items.add(inside(item, slot.element()));
    }
    return new Value.Items(items);
  }
}
