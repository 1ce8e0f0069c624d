package dev.skipprflink.job.segment;

import dev.skipprflink.job.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/**
 * The least and the greatest value of a column. Every row of ingest passes through here, so it
 * reads Arrow's buffers directly, and branches only on a new extreme.
 *
 * <p>Each value becomes a key that sorts as it does: a signed high word, then an unsigned low one.
 */
final class Extremes {
  /** The stored form. */
  record Texts(String min, String max, boolean cut) {
    static final Texts UNKNOWN = new Texts(null, null, false);
  }

  /** The key of a text is this many of its bytes, padded with zeros, and then its length. */
  private static final int TEXT_BYTES = 15;

  private static final int KEY_BYTES = 16;
  private static final long LENGTH_BITS = 0xFF;
  private static final long[] HIGH_MASKS = masks(0);
  private static final long[] LOW_MASKS = masks(Long.BYTES);

  private long minHigh = Long.MAX_VALUE;
  private long minLow = -1;
  private long maxHigh = Long.MIN_VALUE;
  private long maxLow;
  private int scale = -1;
  private boolean mixedScales;

  /** Takes in the values that are not null, and returns how many there are. */
  int add(FieldVector vector, int rows) {
    ByteBuffer validity = view(vector.getValidityBuffer());
    ByteBuffer data = view(vector.getDataBuffer());
    Words words =
        switch (vector.getMinorType()) {
          case BIT -> (first, valid) -> booleans(word(data, first, rows), valid);
          case INT, DATEDAY -> (first, valid) -> ints(data, first, valid);
          case BIGINT, TIMEMICRO, TIMESTAMPMICRO, TIMESTAMPMICROTZ ->
              (first, valid) -> longs(data, first, valid);
          case FLOAT4 -> (first, valid) -> floats(data, first, valid);
          case FLOAT8 -> (first, valid) -> doubles(data, first, valid);
          case DECIMAL -> {
            int own = ((DecimalVector) vector).getScale();
            mixedScales |= scale >= 0 && scale != own;
            scale = own;
            yield (first, valid) -> decimals(data, first, valid);
          }
          case VARCHAR -> {
            ByteBuffer offsets = view(vector.getOffsetBuffer());
            yield (first, valid) -> strings(offsets, data, first, valid);
          }
          default -> (first, valid) -> {};
        };
    int values = 0;
    for (int first = 0; first < rows; first += Long.SIZE) {
      long valid = word(validity, first, rows);
      values += Long.bitCount(valid);
      words.add(first, valid);
    }
    return values;
  }

  Texts texts(ColumnType.Kind kind) {
    if (minHigh > maxHigh || mixedScales) {
      return Texts.UNKNOWN;
    }
    return switch (kind) {
      case BOOLEAN -> exact(minHigh != 0, maxHigh != 0);
      case DOUBLE -> {
        Double min = Double.longBitsToDouble(sortable(minHigh));
        Double max = Double.longBitsToDouble(sortable(maxHigh));
        yield min.isNaN() || max.isNaN() ? Texts.UNKNOWN : exact(min, max);
      }
      case DECIMAL -> exact(decimal(minHigh, minLow), decimal(maxHigh, maxLow));
      case STRING ->
          new Texts(
              hex(minHigh, minLow), hex(maxHigh, maxLow), (maxLow & LENGTH_BITS) > TEXT_BYTES);
      default -> exact(minHigh, maxHigh);
    };
  }

  /** Takes in up to 64 rows: those whose bits are set. */
  private interface Words {
    void add(int firstRow, long valid);
  }

  private void booleans(long bits, long valid) {
    if ((~bits & valid) != 0) {
      take(0);
    }
    if ((bits & valid) != 0) {
      take(1);
    }
  }

  private void ints(ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      take(data.getInt(Integer.BYTES * row(first, rest)));
    }
  }

  private void longs(ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      take(data.getLong(Long.BYTES * row(first, rest)));
    }
  }

  private void floats(ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      take(sortable(Double.doubleToRawLongBits(data.getFloat(Float.BYTES * row(first, rest)))));
    }
  }

  private void doubles(ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      take(sortable(data.getLong(Double.BYTES * row(first, rest))));
    }
  }

  private void decimals(ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      int at = KEY_BYTES * row(first, rest);
      take(data.getLong(at + Long.BYTES), data.getLong(at));
    }
  }

  private void strings(ByteBuffer offsets, ByteBuffer data, int first, long valid) {
    for (long rest = valid; rest != 0; rest &= rest - 1) {
      int at = Integer.BYTES * row(first, rest);
      int start = offsets.getInt(at);
      int length = Math.min(offsets.getInt(at + Integer.BYTES) - start, KEY_BYTES);
      if (start <= data.limit() - KEY_BYTES) {
        takeText(data, start, length);
      } else {
        takeText(
            ByteBuffer.allocate(KEY_BYTES).order(data.order()).put(0, data, start, length),
            0,
            length);
      }
    }
  }

  private void takeText(ByteBuffer data, int start, int length) {
    take(
        (Long.reverseBytes(data.getLong(start)) & HIGH_MASKS[length]) ^ Long.MIN_VALUE,
        (Long.reverseBytes(data.getLong(start + Long.BYTES)) & LOW_MASKS[length]) | length);
  }

  private void take(long key) {
    if (key < minHigh) {
      minHigh = key;
    }
    if (key > maxHigh) {
      maxHigh = key;
    }
  }

  /** Among few distinct values, a branch on equal high words would be mispredicted all the time. */
  private void take(long high, long low) {
    if (high < minHigh || Long.compareUnsigned(low | unlessEqual(high, minHigh), minLow) < 0) {
      minHigh = high;
      minLow = low;
    }
    if (high > maxHigh || Long.compareUnsigned(maxLow, low & ~unlessEqual(high, maxHigh)) < 0) {
      maxHigh = high;
      maxLow = low;
    }
  }

  /** All bits set if they differ, and otherwise none. */
  private static long unlessEqual(long a, long b) {
    long difference = a ^ b;
    return (difference | -difference) >> (Long.SIZE - 1);
  }

  /** Makes a double's bits sort as it does, with NaN at either end. It is its own inverse. */
  private static long sortable(long bits) {
    return bits ^ (bits >> (Long.SIZE - 1) >>> 1);
  }

  private static int row(int first, long rest) {
    return first + Long.numberOfTrailingZeros(rest);
  }

  /** The bits of 64 rows from the first on, or of as many as are left. */
  private static long word(ByteBuffer bitmap, int first, int rows) {
    int count = rows - first;
    if (count >= Long.SIZE) {
      return bitmap.getLong(first / Byte.SIZE);
    }
    long word = 0;
    for (int bit = 0; bit < count; bit += Byte.SIZE) {
      word |= Byte.toUnsignedLong(bitmap.get((first + bit) / Byte.SIZE)) << bit;
    }
    return word & ((1L << count) - 1);
  }

  /** By a text's length, its bits in the word that starts at the given byte of the key. */
  private static long[] masks(int firstByte) {
    return IntStream.rangeClosed(0, KEY_BYTES)
        .map(length -> Math.min(Math.min(length, TEXT_BYTES) - firstByte, Long.BYTES))
        .mapToLong(bytes -> bytes <= 0 ? 0 : -1L << (Long.SIZE - Byte.SIZE * bytes))
        .toArray();
  }

  private static ByteBuffer view(ArrowBuf buffer) {
    return buffer
        .nioBuffer(0, (int) Math.min(buffer.capacity(), Integer.MAX_VALUE))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private static Texts exact(Object min, Object max) {
    return new Texts(min.toString(), max.toString(), false);
  }

  private String decimal(long high, long low) {
    return new BigDecimal(new BigInteger(bytes(high, low)), scale).toPlainString();
  }

  private static String hex(long high, long low) {
    return HexFormat.of()
        .formatHex(
            bytes(high ^ Long.MIN_VALUE, low), 0, (int) Math.min(low & LENGTH_BITS, TEXT_BYTES));
  }

  private static byte[] bytes(long high, long low) {
    return ByteBuffer.allocate(KEY_BYTES).putLong(high).putLong(low).array();
  }
}
