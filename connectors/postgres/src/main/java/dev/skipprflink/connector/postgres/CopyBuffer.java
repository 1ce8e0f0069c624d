package dev.skipprflink.connector.postgres;

import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Bytes on their way to a COPY, in network order. */
final class CopyBuffer extends OutputStream {
  private ByteBuffer bytes = ByteBuffer.allocate(1 << 16);

  /** The buffer, with room for this many more. */
  ByteBuffer room(int more) {
    if (bytes.remaining() < more) {
      bytes =
          ByteBuffer.allocate(Math.max(bytes.position() + more, 2 * bytes.capacity()))
              .put(bytes.flip());
    }
    return bytes;
  }

  byte[] array() {
    return bytes.array();
  }

  int size() {
    return bytes.position();
  }

  void cut(int size) {
    bytes.position(size);
  }

  @Override
  public void write(int next) {
    room(1).put((byte) next);
  }

  @Override
  public void write(byte[] more, int from, int length) {
    room(length).put(more, from, length);
  }
}
