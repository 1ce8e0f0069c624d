package dev.skipprflink.connector.iceberg.local;

import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A local file to read. One that cannot be reached is an error, never "absent". */
record LocalInputFile(String location, Path path) implements InputFile {
  /** The JDK copies through, and keeps, a native buffer as large as the largest read. */
  private static final int MAX_TRANSFER_BYTES = 256 * 1024;

  @Override
  public long getLength() {
    try {
      return Files.size(path);
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  @Override
  public boolean exists() {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).isRegularFile();
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  @Override
  public SeekableInputStream newStream() {
    try {
      return new ChannelStream(FileChannel.open(path));
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  @Override
  public String toString() {
    return location;
  }

  private RuntimeException cannotRead(IOException cause) {
    return cause instanceof NoSuchFileException
        ? new NotFoundException(cause, "The table's file %s does not exist", location)
        : IoFailures.cannot("read " + location, cause);
  }

  private static final class ChannelStream extends SeekableInputStream {
    private final FileChannel channel;
    private long position;

    ChannelStream(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int done = 0;
      while (done < length) {
        int wanted = Math.min(length - done, MAX_TRANSFER_BYTES);
        int read = channel.read(ByteBuffer.wrap(bytes, offset + done, wanted), position);
        if (read < 0) {
          return done == 0 ? -1 : done;
        }
        done += read;
        position += read;
      }
      return done;
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
