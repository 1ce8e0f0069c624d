package dev.skipprflink.connector.iceberg.sort;

import java.nio.ByteBuffer;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;

/**
 * Writes values so that their bytes, compared unsigned, sort as Iceberg sorts the values: nulls
 * first, text by code point, NaN last. No key is the start of another, so keys can be joined.
 */
final class SortKeys {
  private SortKeys() {}

  static void write(BatchColumn column, int row, GrowingBuffer key) {
    boolean isNull = column.isNull(row);
    key.room(1).put((byte) (isNull ? 0 : 1));
    if (isNull) {
      return;
    }
    FieldVector vector = column.vector();
    if (vector instanceof BitVector flags) {
      key.room(1).put((byte) flags.get(row));
    } else if (vector instanceof Float8Vector doubles) {
      writeDouble(doubles.get(row), key);
    } else if (vector instanceof Float4Vector floats) {
      writeDouble(floats.get(row), key);
    } else if (vector instanceof BaseVariableWidthVector bytes) {
      writeBytes(bytes.get(row), key);
    } else {
      writeSigned((BaseFixedWidthVector) vector, row, key);
    }
  }

  private static void writeDouble(double value, GrowingBuffer key) {
    long bits = Double.doubleToLongBits(value);
    key.room(Long.BYTES).putLong(Long.reverseBytes(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE));
  }

  /** Two zeros end the value, so a zero inside it is followed by a one. */
  private static void writeBytes(byte[] value, GrowingBuffer key) {
    ByteBuffer out = key.room(2 * value.length + 2);
    for (byte each : value) {
      out.put(each);
      if (each == 0) {
        out.put((byte) 1);
      }
    }
    out.putShort((short) 0);
  }

  /** Whole numbers, decimals and times are all little-endian integers. */
  private static void writeSigned(BaseFixedWidthVector vector, int row, GrowingBuffer key) {
    int width = vector.getTypeWidth();
    ByteBuffer out = key.room(width);
    long end = (row + 1L) * width;
    for (int done = 0; done < width; done += Integer.BYTES) {
      int word = vector.getDataBuffer().getInt(end - done - Integer.BYTES);
      out.putInt(Integer.reverseBytes(done == 0 ? word ^ Integer.MIN_VALUE : word));
    }
  }
}
