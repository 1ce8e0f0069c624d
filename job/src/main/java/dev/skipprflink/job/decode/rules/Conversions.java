package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.ColumnType;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;

/** The lossless ways from a value into a column that is neither a record nor an array. */
final class Conversions {
  private Conversions() {}

  /** Empty if the value does not fit. */
  static Optional<Cell> convert(Value value, ColumnType type) {
    if (value instanceof Value.Untyped cell) {
      return convert(
          type.kind() == ColumnType.Kind.STRING ? new Value.Text(cell.text()) : cell.meaning(),
          type);
    }
    return switch (type.kind()) {
      case STRING ->
          Optional.of(
              new Cell.Text(value instanceof Value.Text text ? text.text() : value.toJson()));
      case BOOLEAN -> toBoolean(value);
      case LONG -> literal(value).flatMap(Conversions::toLong);
      case DOUBLE -> literal(value).flatMap(Conversions::toDouble);
      case DECIMAL ->
          literal(value)
              .flatMap(literal -> Numbers.toUnscaled(literal, type.precision(), type.scale()))
              .map(Cell.Decimal::new);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> toTime(value, type.kind());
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

  private static Optional<String> literal(Value value) {
    if (value instanceof Value.Untyped cell) {
      return literal(cell.meaning());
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
    OptionalLong number = Numbers.toLong(literal);
    return number.isPresent() ? bits(number.getAsLong()) : Optional.empty();
  }

  private static Optional<Cell> toDouble(String literal) {
    OptionalDouble number = Numbers.toDouble(literal);
    return number.isPresent()
        ? bits(Double.doubleToRawLongBits(number.getAsDouble()))
        : Optional.empty();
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
