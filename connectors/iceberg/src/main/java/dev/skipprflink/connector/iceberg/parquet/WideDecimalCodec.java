package dev.skipprflink.connector.iceberg.parquet;

import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;

/** Decimals of more than 18 digits, as big-endian two's complement of {@code width} bytes. */
record WideDecimalCodec(int width) implements PlainCodec {
  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    ArrowBuf data = vector.getDataBuffer();
    byte[] plain = out.reserve((long) selection.count() * width);
    int highBytes = width - Long.BYTES;
    int at = out.size();
    for (int i = 0; i < selection.count(); i++, at += width) {
      long offset = (long) selection.position(i) * DecimalVector.TYPE_WIDTH;
      long high = data.getLong(offset + Long.BYTES) << (Long.SIZE - highBytes * Byte.SIZE);
      ByteSink.putLong(plain, at, Long.reverseBytes(high));
      ByteSink.putLong(plain, at + highBytes, Long.reverseBytes(data.getLong(offset)));
    }
    out.resize(at);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    int min = from;
    int max = from;
    for (int at = from + width; at < to; at += width) {
      if (compare(plain, at, min) < 0) {
        min = at;
      } else if (compare(plain, at, max) > 0) {
        max = at;
      }
    }
    bounds.updateStats(Binary.fromReusedByteArray(plain, min, width));
    bounds.updateStats(Binary.fromReusedByteArray(plain, max, width));
  }

  private int compare(byte[] plain, int left, int right) {
    return plain[left] != plain[right]
        ? Byte.compare(plain[left], plain[right])
        : Arrays.compareUnsigned(plain, left, left + width, plain, right, right + width);
  }
}
