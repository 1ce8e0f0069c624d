package dev.skipprflink.job.decode.rules;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Which types hold a number without loss. A literal is text that {@link #isLiteral} accepts. */
public final class Numbers {
  /** Any decimal of so many digits comes back unchanged from a normal double. */
  public static final int SAFE_DOUBLE_DIGITS = 15;

  /** Longer literals are only ever text, because arithmetic on them takes quadratic time. */
  private static final int MAX_LITERAL_LENGTH = 1100;

  private static final int MAX_SCALE = 10_000;
  private static final int MAX_LONG_DIGITS = 19;
  private static final Pattern LITERAL =
      Pattern.compile("-?(?:0|[1-9][0-9]*+)(?:\\.[0-9]++)?(?:[eE][+-]?[0-9]++)?");

  private Numbers() {}

  /** Whether the text is a number by JSON's grammar, which {@code 007} and {@code +44} are not. */
  public static boolean isLiteral(String text) {
    return LITERAL.matcher(text).matches();
  }

  /** Whether the literal is written with a point or an exponent, whatever its value. */
  public static boolean isFraction(String literal) {
    return literal.indexOf('.') >= 0 || literal.indexOf('e') >= 0 || literal.indexOf('E') >= 0;
  }

  public static OptionalLong toLong(String literal) {
    Optional<BigInteger> whole = toUnscaled(literal, MAX_LONG_DIGITS, 0);
    return whole.isPresent() && whole.get().bitLength() < Long.SIZE
        ? OptionalLong.of(whole.get().longValue())
        : OptionalLong.empty();
  }

  /** The literal times ten to the {@code scale}, if that is whole and within the precision. */
  public static Optional<BigInteger> toUnscaled(String literal, int precision, int scale) {
    return exact(literal)
        .filter(value -> value.scale() <= scale && integerDigits(value) <= precision - scale)
        .map(value -> value.movePointRight(scale).toBigIntegerExact());
  }

  /** The nearest double, if the literal can be had back from it. */
  public static OptionalDouble toDouble(String literal) {
    Optional<BigDecimal> value = exact(literal);
    if (value.isEmpty()) {
      return OptionalDouble.empty();
    }
    double nearest = Double.parseDouble(literal);
    boolean lossless =
        Double.isFinite(nearest)
            && (isFraction(literal)
                ? printsAs(nearest, value.get())
                : new BigDecimal(nearest).compareTo(value.get()) == 0);
    return lossless ? OptionalDouble.of(nearest) : OptionalDouble.empty();
  }

  /** The nearest float, if the literal can be had back from it. */
  public static Optional<Float> toFloat(String literal) {
    return exact(literal)
        .flatMap(
            value -> {
              float nearest = Float.parseFloat(literal);
              boolean lossless =
                  Float.isFinite(nearest)
                      && (isFraction(literal)
                          ? roundsTo(nearest, value)
                              || isPrinted(
                                  value,
                                  Float.toString(nearest),
                                  NumberOutput.toString(nearest, true))
                          : new BigDecimal(nearest).compareTo(value) == 0);
              return lossless ? Optional.of(nearest) : Optional.empty();
            });
  }

  private static boolean printsAs(double nearest, BigDecimal value) {
    return (value.precision() <= SAFE_DOUBLE_DIGITS && Math.abs(nearest) >= Double.MIN_NORMAL)
        || roundsTo(nearest, value)
        || isPrinted(value, Double.toString(nearest), NumberOutput.toString(nearest, true));
  }

  /** Printers differ in how they round a tie, so both ways count. */
  private static boolean roundsTo(double nearest, BigDecimal value) {
    BigDecimal halfOfLastDigit = BigDecimal.valueOf(5, value.scale() + 1);
    return new BigDecimal(nearest).subtract(value).abs().compareTo(halfOfLastDigit) <= 0;
  }

  /** Next to a power of two, the shortest digits that read back are not always the rounded ones. */
  private static boolean isPrinted(BigDecimal value, String byJava, String shortest) {
    return new BigDecimal(byJava).compareTo(value) == 0
        || new BigDecimal(shortest).compareTo(value) == 0;
  }

  /** The value without trailing zeros; empty if it is far beyond every numeric type. */
  static Optional<BigDecimal> exact(String literal) {
    if (literal.length() > MAX_LITERAL_LENGTH) {
      return Optional.empty();
    }
    try {
      BigDecimal value = new BigDecimal(literal);
      return value.scale() < -MAX_SCALE || value.scale() > MAX_SCALE
          ? Optional.empty()
          : Optional.of(value.stripTrailingZeros());
    } catch (NumberFormatException exponentOverflow) {
      return Optional.empty();
    }
  }

  static int integerDigits(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.max(0, value.precision() - value.scale());
  }
}
