package dev.skipprflink.job.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** A stream that is read in blocks, and that by default claims no byte to be at hand. */
abstract class BlockStream extends InputStream {
  private final Closeable source;

  BlockStream(Closeable source) {
    this.source = source;
  }

  @Override
  public abstract int read(byte[] into, int at, int room) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
