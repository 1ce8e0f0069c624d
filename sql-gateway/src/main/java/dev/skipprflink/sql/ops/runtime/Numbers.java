package dev.skipprflink.sql.ops.runtime;

import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.DecimalDataUtils;
import org.apache.flink.table.data.StringData;

/**
 * What generated code calls where Flink's own arithmetic and casts would wrap, cut or give null.
 */
public final class Numbers {
  private static final String LONG = "a long";
  private static final int MAX_EXPONENT = 400;
  private static final int MAX_CHARACTERS = 1_000;

  private Numbers() {}

  public static long add(long a, long b) {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw RowFailure.tooLarge(a + " + " + b, LONG);
    }
    return sum;
  }

  public static long subtract(long a, long b) {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw RowFailure.tooLarge(a + " - " + b, LONG);
    }
    return difference;
  }

  public static long multiply(long a, long b) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> (Long.SIZE - 1)) {
      throw RowFailure.tooLarge(a + " * " + b, LONG);
    }
    return product;
  }

  public static long divide(long a, long b) {
    return b == -1 ? multiply(a, b) : a / b;
  }

  public static long abs(long value) {
    return value < 0 ? multiply(value, -1) : value;
  }

  public static int digits(int count) {
    if (count < -MAX_EXPONENT || count > MAX_EXPONENT) {
      throw new RowFailure("no number can be rounded to " + count + " digits");
    }
    return count;
  }

  public static int toInt(long value) {
    if ((int) value != value) {
      throw RowFailure.tooLarge(value, "an int");
    }
    return (int) value;
  }

  public static float toFloat(double value) {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw RowFailure.tooLarge(value, "a float");
    }
    return (float) value;
  }

  public static long doubleToLong(double value) {
    if (!(value >= -0x1p63 && value < 0x1p63)) {
      throw RowFailure.tooLarge(value, LONG);
    }
    return (long) value;
  }

  public static long decimalToLong(DecimalData value) {
    BigInteger whole = value.toBigDecimal().toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw RowFailure.tooLarge(value, LONG);
    }
    return whole.longValue();
  }

  public static long parseLong(StringData text) {
    try {
      return Long.parseLong(text.toString().strip());
    } catch (NumberFormatException e) {
      throw RowFailure.notA(text, "a whole number that fits in a long");
    }
  }

  public static double parseDouble(StringData text) {
    String number = text.toString().strip();
    char last = number.isEmpty() ? ' ' : number.charAt(number.length() - 1);
    // Java would also take 1d, 1f and 0x1p3.
    if ((Character.isDigit(last) || last == '.')
        && number.indexOf('x') < 0
        && number.indexOf('X') < 0) {
      try {
        double value = Double.parseDouble(number);
        if (Double.isInfinite(value)) {
          throw RowFailure.notA(text, "a number that fits in a double");
        }
        return value;
      } catch (NumberFormatException e) {
        throw RowFailure.notA(text, "a number");
      }
    }
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw RowFailure.notA(text, "a number");
    };
  }

  public static DecimalData parseDecimal(StringData text, int precision, int scale) {
    String written = text.toString().strip();
    try {
      BigDecimal number = written.length() > MAX_CHARACTERS ? null : new BigDecimal(written);
      // Rescaling 1e999999999 would take minutes.
      if (number == null || Math.abs((long) number.scale()) > MAX_EXPONENT) {
        throw RowFailure.notA(text, "a number that fits in a decimal");
      }
      return fitted(number, precision, scale);
    } catch (NumberFormatException e) {
      throw RowFailure.notA(text, "a number");
    }
  }

  public static DecimalData doubleToDecimal(double value, int precision, int scale) {
    if (!Double.isFinite(value)) {
      throw RowFailure.tooLarge(value, "a decimal");
    }
    return fitted(BigDecimal.valueOf(value), precision, scale);
  }

  public static DecimalData rescale(DecimalData value, int precision, int scale) {
    return fitted(value.toBigDecimal(), precision, scale);
  }

  /** Correctly rounded, which Flink's own conversion is not past 15 digits. */
  public static double decimalToDouble(DecimalData value) {
    return value.precision() <= 15
        ? DecimalDataUtils.doubleValue(value)
        : Double.parseDouble(value.toString());
  }

  /** Without an exponent, unless the number is very large or very small. */
  public static StringData doubleToText(double value) {
    return plain(Double.toString(value), value);
  }

  public static StringData floatToText(float value) {
    return plain(Float.toString(value), value);
  }

  private static StringData plain(String text, double value) {
    if (text.indexOf('E') < 0 || Math.abs(value) < 1e-5 || Math.abs(value) >= 1e16) {
      return StringData.fromString(text);
    }
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    return StringData.fromString(number.setScale(Math.max(1, number.scale())).toPlainString());
  }

  private static DecimalData fitted(BigDecimal number, int precision, int scale) {
    DecimalData fitted = DecimalData.fromBigDecimal(number, precision, scale);
    if (fitted == null) {
      throw RowFailure.tooLarge(number, "a " + ColumnType.decimal(precision, scale));
    }
    return fitted;
  }
}
