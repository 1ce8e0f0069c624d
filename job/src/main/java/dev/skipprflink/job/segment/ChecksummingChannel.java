package dev.skipprflink.job.segment;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.zip.CRC32C;

/** Counts and checksums what passes, and gathers Arrow's many tiny writes into few system calls. */
final class ChecksummingChannel implements WritableByteChannel {
  private static final int SMALL_WRITE_BYTES = 16 << 10;

  private final WritableByteChannel out;
  private final ByteBuffer gathered = ByteBuffer.allocate(4 * SMALL_WRITE_BYTES);
  private final CRC32C crc = new CRC32C();
  private long position;

  ChecksummingChannel(WritableByteChannel out) {
    this.out = out;
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int count = bytes.remaining();
    crc.update(bytes.duplicate());
    position += count;
    if (count > SMALL_WRITE_BYTES || count > gathered.remaining()) {
      flush();
    }
    if (count > SMALL_WRITE_BYTES) {
      writeFully(bytes);
    } else {
      gathered.put(bytes);
    }
    return count;
  }

  long position() {
    return position;
  }

  /** The checksum of what was written since the last call. */
  long takeChecksum() {
    long value = crc.getValue();
    crc.reset();
    return value;
  }

  void flush() throws IOException {
    writeFully(gathered.flip());
    gathered.clear();
  }

  private void writeFully(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      out.write(bytes);
    }
  }

  @Override
  public boolean isOpen() {
    return out.isOpen();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
