package dev.skipprflink.job.decode.rules;

import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * What a column needs in order to hold some numbers without loss.
 *
 * @param anyFraction whether one of them was written with a point or an exponent
 * @param integerDigits the most digits before the point
 * @param scale the most digits after the point, not counting trailing zeros
 */
public record NumberRange(
    boolean anyFraction, boolean allLongs, boolean allDoubles, int integerDigits, int scale) {
  /** The range of no numbers at all. */
  public static final NumberRange EMPTY = new NumberRange(false, true, true, 0, 0);

  public NumberRange with(String literal) {
    Optional<BigDecimal> value = Numbers.exact(literal);
    boolean fraction = Numbers.isFraction(literal);
    return new NumberRange(
        anyFraction || fraction,
        allLongs && !fraction && Numbers.toLong(literal).isPresent(),
        allDoubles && Numbers.toDouble(literal).isPresent(),
        Math.max(
            integerDigits, value.map(Numbers::integerDigits).orElse(ColumnType.MAX_PRECISION + 1)),
        Math.max(scale, value.map(BigDecimal::scale).orElse(0)));
  }

  public ColumnType type() {
    if (allLongs) {
      return ColumnType.LONG;
    }
    if (anyFraction && allDoubles) {
      return ColumnType.DOUBLE;
    }
    return integerDigits + scale <= ColumnType.MAX_PRECISION
        ? ColumnType.decimal(ColumnType.MAX_PRECISION, scale)
        : ColumnType.STRING;
  }
}
