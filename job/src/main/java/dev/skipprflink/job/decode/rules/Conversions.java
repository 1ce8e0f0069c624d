package dev.skipprflink.job.decode.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.schema.ColumnType;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;

/** The lossless ways from a value into a column that is neither a record nor an array. */
final class Conversions {
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private Conversions() {}

  /** Empty if the value does not fit. */
  static Optional<Cell> convert(Value value, ColumnType type) {
    if (value instanceof Value.Untyped cell) {
      boolean takesText = type.equals(ColumnType.STRING) || type.equals(ColumnType.BINARY);
      if (takesText) {
        return convert(new Value.Text(cell.text()), type);
      }
      return isInDoubt(cell) ? Optional.empty() : convert(cell.meaning(), type);
    }
    return switch (type.kind()) {
      case STRING ->
          Optional.of(
              new Cell.Text(value instanceof Value.Text text ? text.text() : value.toJson()));
      case BOOLEAN -> toBoolean(value);
      case LONG -> literal(value).flatMap(Conversions::toLong);
      case INT -> literal(value).flatMap(Conversions::toInt);
      case DOUBLE ->
          literal(value)
              .flatMap(Conversions::toDouble)
              .or(() -> notFinite(value).map(Conversions::doubleBits));
      case FLOAT ->
          literal(value)
              .flatMap(Numbers::toFloat)
              .or(() -> notFinite(value).map(Double::floatValue))
              .map(number -> new Cell.Bits(Float.floatToRawIntBits(number)));
      case DECIMAL ->
          literal(value)
              .flatMap(literal -> Numbers.toUnscaled(literal, type.precision(), type.scale()))
              .map(Cell.Decimal::new);
      case BINARY ->
          text(value)
              .flatMap(text -> Base64Text.decode(text.getBytes(UTF_8)))
              .map(bytes -> new Cell.Bytes(ByteBuffer.wrap(bytes)));
      case TIME -> text(value).flatMap(Conversions::toTimeOfDay);
      case DATE -> toTime(value, type.kind());
      case TIMESTAMP, TIMESTAMPTZ ->
          toTime(value, type.kind())
              .or(() -> literal(value).flatMap(literal -> bits(EpochTimes.toMicros(literal))));
      case RECORD, ARRAY -> Optional.empty();
    };
  }

  /** Whether the value is, or its arrays hold, a fraction that fits a double and no long. */
  static boolean needsDouble(Value value) {
    if (value instanceof Value.Items array) {
      for (Value item : array.items()) {
        if (needsDouble(item)) {
          return true;
        }
      }
      return false;
    }
    return literal(value)
        .filter(Numbers::isFraction)
        .filter(literal -> Numbers.toLong(literal).isEmpty())
        .filter(literal -> Numbers.toDouble(literal).isPresent())
        .isPresent();
  }

  /** Whether this is text such as 1.234, which its file's notation does not take for a number. */
  private static boolean isInDoubt(Value.Untyped cell) {
    return cell.meaning() instanceof Value.Text text && Numbers.isLiteral(text.text());
  }

  private static Optional<String> literal(Value value) {
    if (value instanceof Value.Untyped cell) {
      return isInDoubt(cell) ? Optional.empty() : literal(cell.meaning());
    }
    if (value instanceof Value.Numeric number) {
      return Optional.of(number.literal());
    }
    return value instanceof Value.Text text && Numbers.isLiteral(text.text())
        ? Optional.of(text.text())
        : Optional.empty();
  }

  private static Optional<Cell> toBoolean(Value value) {
    if (value instanceof Value.Bool bool) {
      return bits(bool.value() ? 1 : 0);
    }
    if (value instanceof Value.Text text && Set.of("true", "false").contains(text.text())) {
      return bits(text.text().equals("true") ? 1 : 0);
    }
    return Optional.empty();
  }

  private static Optional<Cell> toLong(String literal) {
    return bits(Numbers.toLong(literal));
  }

  private static Optional<Cell> toInt(String literal) {
    OptionalLong number = Numbers.toLong(literal);
    return (int) number.orElse(0) == number.orElse(0) ? bits(number) : Optional.empty();
  }

  private static Optional<String> text(Value value) {
    return value instanceof Value.Text text ? Optional.of(text.text()) : Optional.empty();
  }

  private static Optional<Double> notFinite(Value value) {
    return text(value).filter(NOT_FINITE::contains).map(Double::valueOf);
  }

  private static Cell doubleBits(double number) {
    return new Cell.Bits(Double.doubleToRawLongBits(number));
  }

  private static Optional<Cell> toTimeOfDay(String text) {
    TimeParser time = new TimeParser();
    byte[] bytes = text.getBytes(UTF_8);
    return time.parseTimeOfDay(bytes, 0, bytes.length) ? bits(time.value()) : Optional.empty();
  }

  private static Optional<Cell> bits(OptionalLong bits) {
    return bits.isPresent() ? bits(bits.getAsLong()) : Optional.empty();
  }

  private static Optional<Cell> toDouble(String literal) {
    OptionalDouble number = Numbers.toDouble(literal);
    return number.isPresent() ? Optional.of(doubleBits(number.getAsDouble())) : Optional.empty();
  }

  private static Optional<Cell> toTime(Value value, ColumnType.Kind kind) {
    TimeParser time = new TimeParser();
    return value instanceof Value.Text text && time.parse(text.text()) == kind
        ? bits(time.value())
        : Optional.empty();
  }

  private static Optional<Cell> bits(long bits) {
    return Optional.of(new Cell.Bits(bits));
  }
}
