package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.JsonCursor;
import dev.skipprflink.job.decode.json.KeyTable;
import dev.skipprflink.job.decode.json.Numeral;
import dev.skipprflink.job.decode.json.StringScanner;
import dev.skipprflink.job.decode.rules.NumberRange;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.decode.rules.TimeParser;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.Set;

/**
 * Spots, without parsing them, the lines that would leave the shapes as they are: nearly all of a
 * sample. It need not check that a line is valid, since an invalid one adds nothing either.
 */
final class ShapeScanner {
  private static final NumberRange SURELY_INTS = new NumberRange(false, true, true, 9, 0);

  private final TimeParser time = new TimeParser();
  private final Set<Slot> newSiblings;

  /** Takes a live view of the saved columns that are to get a sibling. */
  ShapeScanner(Set<Slot> newSiblings) {
    this.newSiblings = newSiblings;
  }

  /** Takes one value, and returns true only if the shape has seen its like. */
  boolean isFamiliar(JsonCursor in, Shape shape) {
    byte first = in.peek();
    if (first == 'n') {
      return in.takeNull();
    }
    if (isSettled(shape)) {
      return in.skipValue();
    }
    if (in.take('{')) {
      return in.take('}') || hasFamiliarFields(in, shape);
    }
    if (in.take('[')) {
      return in.take(']') || (shape.element != null && hasFamiliarItems(in, shape.element));
    }
    if (shape.saved != null) {
      return in.takeNumberEvenIfQuoted() && needsNoSibling(in.numeral(), shape.kind);
    }
    if (shape.kind == Kind.LONG) {
      return in.takeNumber() && in.numeral().isWithin(shape.numbers);
    }
    if (shape.kind == Kind.TIMESTAMPTZ && first != '"') {
      return shape.isTimeField() && in.takeNumber();
    }
    if (shape.kind == Kind.BOOLEAN) {
      return in.takeTrue() || in.takeFalse();
    }
    StringScanner string = in.string();
    return in.takeString()
        && time.parse(string.array(), string.start(), string.end()) == shape.kind;
  }

  /** Whether no value at all could add a column here, or change a type. */
  boolean isSettled(Shape shape) {
    if (shape.saved == null) {
      return shape.kind == Kind.STRING;
    }
    if (shape.kind == Kind.LONG) {
      Slot field = shape.saved.field();
      return field.sibling().isPresent() || newSiblings.contains(field);
    }
    return shape.kind != Kind.RECORD
        && shape.kind != Kind.ARRAY
        && shape.kind != Kind.INT
        && shape.kind != Kind.FLOAT;
  }

  static boolean needsNoSibling(Numeral number, Kind saved) {
    return switch (saved) {
      case INT -> number.isWithin(SURELY_INTS);
      case FLOAT -> number.convertToFloat();
      default -> !number.isFraction();
    };
  }

  private boolean hasFamiliarFields(JsonCursor in, Shape record) {
    KeyTable keys = record.keys();
    int key = KeyTable.START;
    do {
      key = keys.take(in, key);
      if (key < 0 || !isFamiliar(in, record.fields().get(key))) {
        return false;
      }
    } while (in.take(','));
    return in.take('}');
  }

  private boolean hasFamiliarItems(JsonCursor in, Shape element) {
    do {
      if (!isFamiliar(in, element)) {
        return false;
      }
    } while (in.take(','));
    return in.take(']');
  }
}
