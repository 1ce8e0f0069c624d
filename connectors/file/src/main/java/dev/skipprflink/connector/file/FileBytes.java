package dev.skipprflink.connector.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads exact ranges of a file. */
final class FileBytes {
  private static final int BLOCK_BYTES = 16 << 10;

  private FileBytes() {}

  /** A range as a stream. Closing it leaves the channel open. */
  static final class Range extends InputStream {
    private final FileChannel channel;
    private final long to;
    private long position;

    Range(FileChannel channel, long from, long to) {
      this.channel = channel;
      this.position = from;
      this.to = to;
    }

    long position() {
      return position;
    }

    @Override
    public int read(byte[] into, int at, int room) throws IOException {
      if (position == to) {
        return -1;
      }
      int count =
          channel.read(ByteBuffer.wrap(into, at, (int) Math.min(room, to - position)), position);
      if (count < 0) {
        throw new EOFException("it was cut short while being read");
      }
      position += count;
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
  }

  static byte[] read(FileChannel channel, long from, long to) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(to - from)];
    new Range(channel, from, to).readNBytes(bytes, 0, bytes.length);
    return bytes;
  }

  /** The place after the first LF at or after {@code from}, or {@code limit} if there is none. */
  static long nextLineStart(FileChannel channel, long from, long limit) throws IOException {
    for (long block = from; block < limit; block += BLOCK_BYTES) {
      byte[] bytes = read(channel, block, Math.min(limit, block + BLOCK_BYTES));
      for (int i = 0; i < bytes.length; i++) {
        if (bytes[i] == '\n') {
          return block + i + 1;
        }
      }
    }
    return limit;
  }

  /** The place after the last LF before {@code to}, or {@code floor} if there is none. */
  static long lastLineStart(FileChannel channel, long floor, long to) throws IOException {
    for (long end = to; end > floor; end -= BLOCK_BYTES) {
      byte[] bytes = read(channel, Math.max(floor, end - BLOCK_BYTES), end);
      for (int i = bytes.length; i > 0; i--) {
        if (bytes[i - 1] == '\n') {
          return end - bytes.length + i;
        }
      }
    }
    return floor;
  }
}
