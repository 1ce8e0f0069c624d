package dev.skipprflink.connector.postgres;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.skipprflink.job.batch.JsonValues;
import dev.skipprflink.job.schema.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;

/** Writes values in Postgres's binary formats, each after its length. */
final class CopyValues {
  /** For the rows in which its column is not null. False if Postgres has no such value. */
  interface Writer {
    boolean write(int row) throws IOException;
  }

  /**
   * Postgres counts from 2000, and from 24 November 4714 BC to before the years 5874898 and 294277.
   */
  private static final long EPOCH_DAYS = LocalDate.of(2000, 1, 1).toEpochDay();

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long FIRST_DAY = -2_451_545;
  private static final long END_DAY = 2_145_031_949;
  private static final long END_MICROS = 9_223_371_331_200_000_000L;
  private static final int DIGITS_PER_GROUP = 4;
  private static final short NEGATIVE = 0x4000;
  private static final byte JSONB_VERSION = 1;
  private static final byte[] ESCAPED_NUL = {'u', '0', '0', '0', '0'};

  private final CopyBuffer out;
  private final JsonGenerator json;

  CopyValues(CopyBuffer out) throws IOException {
    this.out = out;
    this.json = JsonValues.generator(out);
  }

  /** Why a value of this column may be refused. */
  static String limit(Column column) {
    return switch (column.kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> "is outside the years that Postgres has";
      default -> "has the character U+0000, which Postgres cannot store";
    };
  }

  /** The vector may be of a narrower type than the column has by now. */
  Writer of(Column column, FieldVector vector) {
    return switch (column.kind()) {
      case BOOLEAN -> always(row -> start(1).put((byte) ((BitVector) vector).get(row)));
      case INT -> always(row -> start(Integer.BYTES).putInt(((IntVector) vector).get(row)));
      case LONG ->
          always(row -> start(Long.BYTES).putLong(((BaseIntVector) vector).getValueAsLong(row)));
      case FLOAT -> always(row -> start(Float.BYTES).putFloat(((Float4Vector) vector).get(row)));
      case DOUBLE ->
          always(
              row ->
                  start(Double.BYTES)
                      .putDouble(((FloatingPointVector) vector).getValueAsDouble(row)));
      case DECIMAL -> always(row -> decimal(((DecimalVector) vector).getObject(row)));
      case STRING -> row -> text(((VariableWidthFieldVector) vector).get(row));
      case BINARY -> always(row -> bytes(((VariableWidthFieldVector) vector).get(row)));
      case DATE -> row -> date(((DateDayVector) vector).get(row) - EPOCH_DAYS);
      case TIME -> always(row -> start(Long.BYTES).putLong(((TimeMicroVector) vector).get(row)));
      case TIMESTAMP, TIMESTAMPTZ -> row -> timestamp(((TimeStampVector) vector).get(row));
      case RECORD, ARRAY -> {
        JsonValues.Writer value = JsonValues.of(column, vector);
        yield row -> {
          int from = out.size();
          json(value, row, true);
          return !hasEscapedNul(from + Integer.BYTES);
        };
      }
    };
  }

  void none() {
    out.room(Integer.BYTES).putInt(-1);
  }

  void number(long value) {
    start(Long.BYTES).putLong(value);
  }

  void bytes(byte[] value) {
    start(value.length).put(value);
  }

  /** As {@code jsonb}, or else as {@code text}. */
  void json(JsonValues.Writer value, int row, boolean isJsonb) throws IOException {
    int from = out.size();
    none();
    if (isJsonb) {
      out.write(JSONB_VERSION);
    }
    value.write(row, json);
    json.flush();
    out.room(0).putInt(from, out.size() - from - Integer.BYTES);
  }

  private boolean text(byte[] utf8) {
    for (byte next : utf8) {
      if (next == 0) {
        return false;
      }
    }
    bytes(utf8);
    return true;
  }

  private boolean date(long days) {
    start(Integer.BYTES).putInt((int) days);
    return days >= FIRST_DAY && days < END_DAY;
  }

  private boolean timestamp(long unixMicros) {
    long micros = unixMicros - EPOCH_DAYS * MICROS_PER_DAY;
    number(micros);
    return unixMicros >= (FIRST_DAY + EPOCH_DAYS) * MICROS_PER_DAY && micros < END_MICROS;
  }

  /** Groups of four digits, of which the point divides none. */
  private void decimal(BigDecimal value) {
    int fractionGroups = (value.scale() + DIGITS_PER_GROUP - 1) / DIGITS_PER_GROUP;
    String digits =
        value.abs().setScale(fractionGroups * DIGITS_PER_GROUP).unscaledValue().toString();
    int groups = (digits.length() + DIGITS_PER_GROUP - 1) / DIGITS_PER_GROUP;
    ByteBuffer bytes =
        start((4 + groups) * Short.BYTES)
            .putShort((short) groups)
            .putShort((short) (groups - fractionGroups - 1))
            .putShort(value.signum() < 0 ? NEGATIVE : 0)
            .putShort((short) value.scale());
    for (int left = groups - 1; left >= 0; left--) {
      int end = digits.length() - left * DIGITS_PER_GROUP;
      bytes.putShort(
          (short) Integer.parseInt(digits, Math.max(0, end - DIGITS_PER_GROUP), end, 10));
    }
  }

  private boolean hasEscapedNul(int from) {
    byte[] text = out.array();
    int end = out.size();
    int at = from;
    while (at < end) {
      if (text[at++] == '\\') {
        if (Arrays.equals(
            text, at, Math.min(end, at + ESCAPED_NUL.length), ESCAPED_NUL, 0, ESCAPED_NUL.length)) {
          return true;
        }
        at++;
      }
    }
    return false;
  }

  private ByteBuffer start(int length) {
    return out.room(Integer.BYTES + length).putInt(length);
  }

  /** For a type of which Postgres has every value. */
  private static Writer always(IntConsumer value) {
    return row -> {
      value.accept(row);
      return true;
    };
  }
}
