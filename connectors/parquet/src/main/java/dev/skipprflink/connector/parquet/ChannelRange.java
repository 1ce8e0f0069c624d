package dev.skipprflink.connector.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** Part of a channel as a stream. Any number of them may take turns at one channel. */
final class ChannelRange extends InputStream {
  private final SeekableByteChannel channel;
  private final long end;
  private long position;

  ChannelRange(SeekableByteChannel channel, long start, long end) {
    if (start < 0 || start > end) {
      throw new IllegalArgumentException("bytes from " + start + " to " + end);
    }
    this.channel = channel;
    this.position = start;
    this.end = end;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (position == end) {
      return length == 0 ? 0 : -1;
    }
    try {
      int wanted = (int) Math.min(length, end - position);
      int count = channel.position(position).read(ByteBuffer.wrap(into, offset, wanted));
      position += Math.max(0, count);
      return count;
    } catch (IOException e) {
      throw new Failures.Storage(e);
    }
  }
}
