package dev.skipprflink.connector.iceberg.parquet;

import org.apache.arrow.vector.FieldVector;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;

/** Booleans. They take a byte each until the page is cut, so that batches join at any bit. */
final class BooleanCodec implements PlainCodec {
  /** Multiplying by this gathers the lowest bits of eight bytes in the highest byte. */
  private static final long GATHER_BITS = 0x0102040810204080L;

  @Override
  public void append(FieldVector vector, Selection selection, ByteSink out, Scratch scratch) {
    ByteSink copy = scratch.copied();
    copy.write(vector.getDataBuffer(), 0, (vector.getValueCount() + 7) / Byte.SIZE);
    byte[] bits = copy.array();
    int count = selection.count();
    byte[] plain = out.reserve(count);
    int start = out.size();
    for (int i = 0; i < count; i++) {
      int position = selection.position(i);
      plain[start + i] = (byte) ByteSink.getBit(bits, position);
    }
    out.resize(start + count);
  }

  @Override
  public void widen(Statistics<?> bounds, byte[] plain, int from, int to) {
    int all = 1;
    int any = 0;
    for (int at = from; at < to; at++) {
      all &= plain[at];
      any |= plain[at];
    }
    bounds.updateStats(all == 1);
    bounds.updateStats(any == 1);
  }

  @Override
  public BytesInput toPage(ByteSink plain, Scratch scratch) {
    byte[] values = plain.reserve(0);
    ByteSink.putLong(values, plain.size(), 0);
    ByteSink packed = scratch.encoded();
    for (int at = 0; at < plain.size(); at += Byte.SIZE) {
      packed.write((int) ((ByteSink.getLong(values, at) * GATHER_BITS) >>> 56));
    }
    return packed.bytes();
  }
}
