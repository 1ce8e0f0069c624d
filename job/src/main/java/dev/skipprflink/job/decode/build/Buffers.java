package dev.skipprflink.job.decode.build;

import dev.skipprflink.job.batch.RowBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;

/** Bulk copies from heap arrays into new Arrow buffers, which the caller closes. */
final class Buffers {
  private Buffers() {}

  static ArrowBuf of(long[] values, int count) {
    ArrowBuf buffer = RowBatch.ALLOCATOR.buffer((long) count * Long.BYTES);
    view(buffer, count * Long.BYTES).asLongBuffer().put(values, 0, count);
    return buffer;
  }

  static ArrowBuf of(int[] values, int count) {
    ArrowBuf buffer = RowBatch.ALLOCATOR.buffer((long) count * Integer.BYTES);
    view(buffer, count * Integer.BYTES).asIntBuffer().put(values, 0, count);
    return buffer;
  }

  static ArrowBuf of(byte[] values, int count) {
    ArrowBuf buffer = RowBatch.ALLOCATOR.buffer(count);
    buffer.setBytes(0, values, 0, count);
    return buffer;
  }

  private static ByteBuffer view(ArrowBuf buffer, int length) {
    return buffer.nioBuffer(0, length).order(ByteOrder.nativeOrder());
  }
}
