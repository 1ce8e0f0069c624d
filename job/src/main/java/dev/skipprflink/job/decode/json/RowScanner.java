package dev.skipprflink.job.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.build.ArrayBuilder;
import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.build.BitsBuilder;
import dev.skipprflink.job.decode.build.ColumnBuilder;
import dev.skipprflink.job.decode.build.DecimalBuilder;
import dev.skipprflink.job.decode.build.RecordBuilder;
import dev.skipprflink.job.decode.build.TextBuilder;
import dev.skipprflink.job.decode.rules.Forms;
import dev.skipprflink.job.decode.rules.Limits;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.decode.rules.TimeParser;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.ColumnType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The fast way from a line to a row: bytes go straight into the builders, led by the schema.
 *
 * <p>It takes a line only if {@link RecordParser} and {@link Fit} would make the same row of it. It
 * may decline any line, and never says why: they decide what becomes of those.
 */
public final class RowScanner {
  private static final double[] NOT_FINITE = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final byte[][] NOT_FINITE_NAMES =
      Arrays.stream(NOT_FINITE)
          .mapToObj(number -> Double.toString(number).getBytes(UTF_8))
          .toArray(byte[][]::new);

  private final BatchBuilder batch;
  private final List<Target> targets = new ArrayList<>();
  private final Target root;
  private final TimeParser time = new TimeParser();
  private final Base64Scanner base64 = new Base64Scanner();

  /** The fields met in this line and the first index of each, so that undoing costs no more. */
  private final int[] touchedTargets;

  private final int[] touchedIndexes;
  private int touched;

  private long objects;
  private long objectsBeforeLine;
  private int cells;
  private int hollowValues;

  public RowScanner(Slot root, BatchBuilder batch) {
    this.batch = batch;
    this.root = new Target(root, batch.columns(), null, 1, targets);
    this.touchedTargets = new int[targets.size()];
    this.touchedIndexes = new int[targets.size()];
  }

  /** Adds the rest of the line as a row, if it is of at most so many bytes, or changes nothing. */
  public boolean scan(JsonCursor in, int maxBytes) {
    int start = in.position();
    touched = 0;
    objectsBeforeLine = objects;
    cells = root.columns;
    hollowValues = 0;
    if (in.take('{')
        && object(in, root, batch.nextRow())
        && in.peek() == '\n'
        && in.position() - start <= maxBytes
        && cells + hollowValues <= Limits.MAX_CELLS
        && batch.hasKey()) {
      batch.endRow(in.position() - start, cells);
      return true;
    }
    undo();
    return false;
  }

  private void undo() {
    for (int i = 0; i < touched; i++) {
      Target field = targets.get(touchedTargets[i]);
      field.builder.truncate(touchedIndexes[i]);
      if (field.sibling != null) {
        field.sibling.truncate(touchedIndexes[i]);
      }
    }
  }

  /** Takes the rest of an object, after its brace. */
  private boolean object(JsonCursor in, Target record, int index) {
    if (in.take('}')) {
      return record.expected.length == 0;
    }
    long object = ++objects;
    int previous = KeyTable.START;
    do {
      int key = record.keys.take(in, previous);
      if (key == KeyTable.UNKNOWN && record.slot.hasAdoptedFields()) {
        StringScanner name = in.string();
        key =
            record.learn(new String(name.array(), name.start(), name.end() - name.start(), UTF_8));
      }
      if (key >= 0 && record.fields[key] == null) {
        previous = key;
        if (!pass(in, record.depth + 1, true)) {
          return false;
        }
      } else if (key >= 0) {
        Target field = record.fields[key];
        if (field.lastObject == object) {
          return false;
        }
        if (field.lastObject <= objectsBeforeLine) {
          touchedTargets[touched] = field.number;
          touchedIndexes[touched++] = index;
        }
        field.lastObject = object;
        previous = key;
        if (!value(in, field, index)) {
          return false;
        }
      } else if (key == KeyTable.MALFORMED || !hollow(in, record.depth + 1)) {
        return false;
      }
    } while (in.take(','));
    for (Target field : record.expected) {
      if (field.lastObject != object) {
        return false;
      }
    }
    return in.take('}');
  }

  /** Takes the rest of an array, after its bracket. */
  private boolean array(JsonCursor in, Target array, int index) {
    ArrayBuilder builder = (ArrayBuilder) array.builder;
    int next = builder.nextElement();
    if (!in.take(']')) {
      do {
        cells += array.element.columns;
        if (cells > Limits.MAX_CELLS || !value(in, array.element, next++)) {
          return false;
        }
      } while (in.take(','));
      if (!in.take(']')) {
        return false;
      }
    }
    builder.set(index, next);
    return true;
  }

  private boolean value(JsonCursor in, Target target, int index) {
    byte first = in.peek();
    if (first == 'n') {
      return !target.slot.isRequired() && in.takeNull();
    }
    if (target.hasForm) {
      return target.slot.form() == Adopted.Form.UUID
          && uuid(in, (TextBuilder) target.builder, index);
    }
    if (first == '{' || first == '[') {
      return nested(in, target, index);
    }
    return switch (target.kind) {
      case STRING -> text(in, (TextBuilder) target.builder, index);
      case LONG -> whole(in, target, index);
      case INT -> in.takeNumberEvenIfQuoted() && setInt(in.numeral(), target.builder, index);
      case FLOAT ->
          in.takeNumberEvenIfQuoted()
              ? in.numeral().convertToFloat() && set(target.builder, index, in.numeral().bits())
              : notFinite(in, target, index);
      case DOUBLE ->
          in.takeNumberEvenIfQuoted()
              ? setDouble(in.numeral(), target.builder, index)
              : notFinite(in, target, index);
      case BOOLEAN ->
          (in.takeTrue() || in.takeFalse()) && set(target.builder, index, first == 't' ? 1 : 0);
      case DATE -> time(in, target, index);
      case TIMESTAMP, TIMESTAMPTZ ->
          first == '"' ? time(in, target, index) : epoch(in, target, index);
      case TIME -> timeOfDay(in, target, index);
      case BINARY -> binary(in, (TextBuilder) target.builder, index);
      case DECIMAL -> decimal(in, target, index);
      case RECORD, ARRAY -> false;
    };
  }

  private boolean nested(JsonCursor in, Target target, int index) {
    if (target.depth > Limits.MAX_DEPTH) {
      return false;
    }
    if (target.kind == Kind.RECORD && in.take('{')) {
      ((RecordBuilder) target.builder).set(index);
      return object(in, target, index);
    }
    if (target.kind == Kind.ARRAY && in.take('[')) {
      return array(in, target, index);
    }
    return target.kind != Kind.STRING && !target.slot.isRequired() && hollow(in, target.depth);
  }

  /** Takes a value that {@link Value#isHollow} holds for. */
  private boolean hollow(JsonCursor in, int depth) {
    return pass(in, depth, false);
  }

  /** Takes a value and keeps nothing of it. Unless {@code any}, its only scalars are nulls. */
  private boolean pass(JsonCursor in, int depth, boolean any) {
    hollowValues++;
    boolean isObject = in.take('{');
    if (!isObject && !in.take('[')) {
      return in.takeNull()
          || (any && (in.takeString() || in.takeNumber() || in.takeTrue() || in.takeFalse()));
    }
    if (depth > Limits.MAX_DEPTH) {
      return false;
    }
    char close = isObject ? '}' : ']';
    if (in.take(close)) {
      return true;
    }
    do {
      in.peek();
      if ((isObject && !(in.takeString() && in.take(':'))) || !pass(in, depth + 1, any)) {
        return false;
      }
    } while (in.take(','));
    return in.take(close);
  }

  private static boolean text(JsonCursor in, TextBuilder builder, int index) {
    int start = in.position();
    if (in.takeString()) {
      StringScanner string = in.string();
      builder.set(index, string.array(), string.start(), string.end());
      return true;
    }
    if (in.takeNumber() || in.takeTrue() || in.takeFalse()) {
      builder.set(index, in.bytes(), start, in.position());
      return true;
    }
    return false;
  }

  private static boolean uuid(JsonCursor in, TextBuilder builder, int index) {
    StringScanner string = in.string();
    if (!in.takeString() || !Forms.isUuid(string.array(), string.start(), string.end())) {
      return false;
    }
    builder.set(index, string.array(), string.start(), string.end());
    return true;
  }

  private static boolean whole(JsonCursor in, Target target, int index) {
    if (!in.takeNumberEvenIfQuoted()) {
      return false;
    }
    Numeral number = in.numeral();
    if (number.convertToLong()) {
      return set(target.builder, index, number.bits());
    }
    return target.sibling != null
        && number.isFraction()
        && setDouble(number, target.sibling, index);
  }

  private static boolean decimal(JsonCursor in, Target target, int index) {
    Numeral number = in.numeral();
    if (!in.takeNumberEvenIfQuoted()
        || !number.convertToUnscaled(target.type.precision(), target.type.scale())) {
      return false;
    }
    ((DecimalBuilder) target.builder).set(index, number.highBits(), number.bits());
    return true;
  }

  private boolean time(JsonCursor in, Target target, int index) {
    StringScanner string = in.string();
    return in.takeString()
        && time.parse(string.array(), string.start(), string.end()) == target.kind
        && set(target.builder, index, time.value());
  }

  private boolean timeOfDay(JsonCursor in, Target target, int index) {
    StringScanner string = in.string();
    return in.takeString()
        && time.parseTimeOfDay(string.array(), string.start(), string.end())
        && set(target.builder, index, time.value());
  }

  private static boolean epoch(JsonCursor in, Target target, int index) {
    return in.takeNumber()
        && in.numeral().convertToEpochMicros()
        && set(target.builder, index, in.numeral().bits());
  }

  private boolean binary(JsonCursor in, TextBuilder builder, int index) {
    if (!in.takeString()) {
      return false;
    }
    StringScanner string = in.string();
    int size = base64.decode(string.array(), string.start(), string.end());
    if (size >= 0) {
      builder.set(index, base64.array(), 0, size);
    }
    return size >= 0;
  }

  /** JSON has no such numbers, so they come as text. */
  private static boolean notFinite(JsonCursor in, Target target, int index) {
    if (in.takeString()) {
      StringScanner string = in.string();
      for (int i = 0; i < NOT_FINITE.length; i++) {
        byte[] name = NOT_FINITE_NAMES[i];
        if (Arrays.equals(string.array(), string.start(), string.end(), name, 0, name.length)) {
          return set(
              target.builder,
              index,
              target.kind == Kind.FLOAT
                  ? Float.floatToRawIntBits((float) NOT_FINITE[i])
                  : Double.doubleToRawLongBits(NOT_FINITE[i]));
        }
      }
    }
    return false;
  }

  private static boolean setInt(Numeral number, ColumnBuilder builder, int index) {
    return number.convertToLong()
        && (int) number.bits() == number.bits()
        && set(builder, index, number.bits());
  }

  private static boolean setDouble(Numeral number, ColumnBuilder builder, int index) {
    return number.convertToDouble() && set(builder, index, number.bits());
  }

  private static boolean set(ColumnBuilder builder, int index, long bits) {
    ((BitsBuilder) builder).set(index, bits);
    return true;
  }
}
