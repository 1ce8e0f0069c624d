package dev.skipprflink.connector.iceberg.parquet;

import java.util.Optional;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/**
 * Whole numbers, dates, times, and decimals of up to 18 digits.
 *
 * @param width the bytes that Parquet keeps of a value, 4 or 8, whatever its vector has
 */
record IntegerCodec(int width) implements PlainCodec {
  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    ArrowBuf data = vector.getDataBuffer();
    int count = selection.count();
    int arrowWidth = ((BaseFixedWidthVector) vector).getTypeWidth();

    if (selection.isPrefix() && arrowWidth == width) {
      out.write(data, 0, Math.multiplyExact(count, width));
      return;
    }
    byte[] plain = out.reserve((long) count * width);
    int at = out.size();
    for (int i = 0; i < count; i++, at += width) {
      long offset = (long) selection.position(i) * arrowWidth;
      ByteSink.putLong(plain, at, width == Long.BYTES ? data.getLong(offset) : data.getInt(offset));
    }
    out.resize(at);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int at = from; at < to; at += width) {
      long value = width == Long.BYTES ? ByteSink.getLong(plain, at) : ByteSink.getInt(plain, at);
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    if (width == Long.BYTES) {
      bounds.updateStats(min);
      bounds.updateStats(max);
    } else {
      bounds.updateStats((int) min);
      bounds.updateStats((int) max);
    }
  }

  @Override
  public Optional<ValueDictionary> newDictionary() {
    return Optional.of(ValueDictionary.ofNumbers(width));
  }
}
