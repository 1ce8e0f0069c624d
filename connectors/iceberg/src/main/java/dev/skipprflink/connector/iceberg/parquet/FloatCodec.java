package dev.skipprflink.connector.iceberg.parquet;

import java.util.Optional;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/** Floats, bit for bit. Bounds leave out NaN, and put -0.0 below 0.0. */
final class FloatCodec implements PlainCodec {
  private static final IntegerCodec BITS = new IntegerCodec(Float.BYTES);

  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    BITS.append(vector, selection, out, scratch);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    float min = Float.POSITIVE_INFINITY;
    float max = Float.NEGATIVE_INFINITY;
    for (int at = from; at < to; at += Float.BYTES) {
      float value = floatAt(plain, at);
      if (!Float.isNaN(value)) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    if (min <= max) {
      bounds.updateStats(min);
      bounds.updateStats(max);
    }
  }

  @Override
  public Optional<ValueDictionary> newDictionary() {
    return BITS.newDictionary();
  }

  @Override
  public int countNaN(ByteSink plain) {
    int count = 0;
    for (int at = 0; at < plain.size(); at += Float.BYTES) {
      count += Float.isNaN(floatAt(plain.array(), at)) ? 1 : 0;
    }
    return count;
  }

  private static float floatAt(byte[] plain, int at) {
    return Float.intBitsToFloat(ByteSink.getInt(plain, at));
  }
}
