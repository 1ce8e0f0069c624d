package dev.skipprflink.sql.planner;

import org.apache.flink.table.functions.ScalarFunction;

/** A whole number that sorts as the double does. Both zeros have one key, and NaN the greatest. */
public final class OrderKey extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  /** The double that has the key. */
  public static final class Inverse extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Double eval(Long key) {
      return key == null ? null : Double.valueOf(Double.longBitsToDouble(flipNegative(key)));
    }
  }

  /** Adding zero turns -0.0 into 0.0. */
  static long of(double value) {
    return flipNegative(Double.doubleToLongBits(value + 0.0));
  }

  public Long eval(Double value) {
    return value == null ? null : Long.valueOf(of(value));
  }

  private static long flipNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
