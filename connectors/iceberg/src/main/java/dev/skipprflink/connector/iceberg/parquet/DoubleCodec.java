package dev.skipprflink.connector.iceberg.parquet;

import java.util.Optional;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/** Doubles, bit for bit. Bounds leave out NaN, and put -0.0 below 0.0. */
final class DoubleCodec implements PlainCodec {
  private static final IntegerCodec BITS = new IntegerCodec(Double.BYTES);
  private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    BITS.append(vector, selection, out, scratch);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int at = from; at < to; at += Double.BYTES) {
      long bits = ByteSink.getLong(plain, at);
      if (!isNaN(bits)) {
        long ordered = flipIfNegative(bits);
        min = Math.min(min, ordered);
        max = Math.max(max, ordered);
      }
    }
    if (min <= max) {
      bounds.updateStats(Double.longBitsToDouble(flipIfNegative(min)));
      bounds.updateStats(Double.longBitsToDouble(flipIfNegative(max)));
    }
  }

  @Override
  public Optional<ValueDictionary> newDictionary() {
    return BITS.newDictionary();
  }

  @Override
  public int countNaN(ByteSink plain) {
    byte[] bytes = plain.array();
    int count = 0;
    for (int at = 0; at < plain.size(); at += Double.BYTES) {
      count += isNaN(ByteSink.getLong(bytes, at)) ? 1 : 0;
    }
    return count;
  }

  private static boolean isNaN(long bits) {
    return (bits & Long.MAX_VALUE) > INFINITY;
  }

  /** Maps a double's bits to a long that sorts as the double does, and back. */
  private static long flipIfNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }
}
