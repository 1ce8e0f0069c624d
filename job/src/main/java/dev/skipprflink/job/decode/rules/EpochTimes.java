package dev.skipprflink.job.decode.rules;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads a number as a time since 1970. Its size tells its unit, which holds from 1973 to 5138. */
public final class EpochTimes {
  private static final long FIRST_MICROS = 100_000_000_000_000L;
  private static final int FEWEST_DIGITS = 9;
  private static final int MOST_DIGITS = 20;
  private static final int DIGITS_PER_UNIT = 3;

  /** Here lie dates written as digits, such as 20310309101530, which would land in year 2613. */
  private static final long FIRST_DIGIT_DATE = 19_000_000_000_000_000L;

  private static final long LAST_DIGIT_DATE = 21_991_231_235_959_999L;

  private EpochTimes() {}

  /** The microseconds that a number literal stands for, if it is plausibly a time. */
  public static OptionalLong toMicros(String literal) {
    Optional<BigDecimal> value = Numbers.exact(literal).filter(number -> number.signum() > 0);
    int digits = value.map(Numbers::integerDigits).orElse(0);
    if (digits < FEWEST_DIGITS || digits > MOST_DIGITS) {
      return OptionalLong.empty();
    }
    int unitsBelowSeconds = (digits - FEWEST_DIGITS) / DIGITS_PER_UNIT;
    return plausible(
        value.get().movePointRight((2 - unitsBelowSeconds) * DIGITS_PER_UNIT).longValue());
  }

  /** The same for a whole number, without arithmetic on text. */
  public static OptionalLong toMicros(long number) {
    if (number < FIRST_MICROS / 1_000_000) {
      return OptionalLong.empty();
    }
    long micros = number >= FIRST_MICROS * 1000 ? number / 1000 : number;
    while (micros < FIRST_MICROS) {
      micros *= 1000;
    }
    return plausible(micros);
  }

  private static OptionalLong plausible(long micros) {
    return micros >= FIRST_DIGIT_DATE && micros <= LAST_DIGIT_DATE
        ? OptionalLong.empty()
        : OptionalLong.of(micros);
  }
}
