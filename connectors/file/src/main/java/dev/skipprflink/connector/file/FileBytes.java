package dev.skipprflink.connector.file;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads exact ranges of a file. */
final class FileBytes {
  /** The JDK copies through a native buffer of the size asked for, and keeps it for the thread. */
  private static final int MAX_READ_BYTES = 256 << 10;

  private FileBytes() {}

  static byte[] read(FileChannel channel, long from, long to) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(to - from)];
    for (int filled = 0; filled < bytes.length; ) {
      int count =
          channel.read(
              ByteBuffer.wrap(bytes, filled, Math.min(bytes.length - filled, MAX_READ_BYTES)),
              from + filled);
      if (count < 0) {
        throw new EOFException("it was cut short while being read");
      }
      filled += count;
    }
    return bytes;
  }

  /** The index after the last LF, or -1. */
  static int afterLastNewline(byte[] bytes) {
    for (int i = bytes.length - 1; i >= 0; i--) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return -1;
  }

  /** The index after the first LF, or -1. */
  static int afterFirstNewline(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return -1;
  }
}
