package dev.skipprflink.connector.iceberg.sort;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A heap buffer that is replaced by a larger one as it fills. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole heap array.
final class GrowingBuffer {
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  /** The buffer, with room for this many more bytes. It is valid until the next call. */
  ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int capacity = Math.max(Math.addExact(buffer.position(), bytes), buffer.capacity() / 2 * 3);
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }

  void append(ByteBuffer source, int offset, int length) {
    ByteBuffer target = room(length);
    if (length == Long.BYTES) {
      target.putLong(source.getLong(offset));
    } else {
      int end = target.position();
      target.put(end, source, offset, length).position(end + length);
    }
  }

  void appendZeros(int length) {
    ByteBuffer target = room(length);
    Arrays.fill(target.array(), target.position(), target.position() + length, (byte) 0);
    target.position(target.position() + length);
  }

  int size() {
    return buffer.position();
  }

  byte[] array() {
    return buffer.array();
  }

  void clear() {
    buffer.clear();
  }
}
