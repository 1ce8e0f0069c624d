package dev.skipprflink.job.aggregate;

import dev.skipprflink.job.decode.rules.Numbers;
import java.math.BigDecimal;

/**
 * One measure of one key: a count, or a sum that is exact unless floating-point numbers go into it.
 */
final class Total {
  private boolean any;
  private long whole;
  private BigDecimal wide = BigDecimal.ZERO;
  private boolean anyFloating;
  private double floating;

  /** What rounding has lost of {@link #floating} so far. */
  private double lost;

  static Total count() {
    Total total = new Total();
    total.any = true;
    return total;
  }

  void increment() {
    whole++;
  }

  /** Text counts if it is a number, since a column of mixed types is text. Nothing else does. */
  void add(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      addWhole(((Number) value).longValue());
    } else if (value instanceof BigDecimal number) {
      wide = wide.add(number);
    } else if (value instanceof Number number) {
      addFloating(number.doubleValue());
    } else if (value instanceof String text
        && Numbers.isLiteral(text)
        && Numbers.toDouble(text).isPresent()) {
      wide = wide.add(new BigDecimal(text).stripTrailingZeros());
    } else {
      return;
    }
    any = true;
  }

  /** Null for the sum of no values, as in SQL. */
  String text() {
    if (!any) {
      return null;
    }
    if (!Double.isFinite(floating)) {
      return Double.toString(floating);
    }
    BigDecimal exact = wide.add(BigDecimal.valueOf(whole));
    return (anyFloating ? exact.add(BigDecimal.valueOf(floating + lost)) : exact).toPlainString();
  }

  private void addWhole(long value) {
    long sum = whole + value;
    if (((whole ^ sum) & (value ^ sum)) < 0) {
      wide = wide.add(BigDecimal.valueOf(value));
    } else {
      whole = sum;
    }
  }

  private void addFloating(double value) {
    double sum = floating + value;
    lost +=
        Math.abs(floating) >= Math.abs(value) ? (floating - sum) + value : (value - sum) + floating;
    floating = sum;
    anyFloating = true;
  }
}
