package dev.skipprflink.connector.iceberg.local;

import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A local file to write. Closing its stream syncs the file and its directory. */
public record LocalOutputFile(String location, Path path) implements OutputFile {
  private static final int BUFFER_BYTES = 64 * 1024;

  @Override
  public PositionOutputStream create() {
    return open(StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return open(
        StandardOpenOption.WRITE, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING);
  }

  @Override
  public InputFile toInputFile() {
    return new LocalInputFile(location, path);
  }

  @Override
  public String toString() {
    return location;
  }

  private PositionOutputStream open(OpenOption... options) {
    try {
      DurableFiles.createDirectories(path.getParent());
      return new SyncingStream(path, FileChannel.open(path, options));
    } catch (FileAlreadyExistsException e) {
      throw new AlreadyExistsException(e, "The file %s exists already", location);
    } catch (IOException e) {
      throw IoFailures.cannot("write " + location, e);
    }
  }

  /** Fails with the user's message, unchecked, because Iceberg rewords an {@link IOException}. */
  private static final class SyncingStream extends PositionOutputStream {
    private final Path path;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private long position;
    private boolean closed;
    private IOException failure;

    SyncingStream(Path path, FileChannel channel) {
      this.path = path;
      this.channel = channel;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) {
      if (!buffer.hasRemaining()) {
        drain();
      }
      buffer.put((byte) value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int done = 0; done < length; ) {
        if (!buffer.hasRemaining()) {
          drain();
        }
        int count = Math.min(length - done, buffer.remaining());
        buffer.put(bytes, offset + done, count);
        done += count;
      }
      position += length;
    }

    private void drain() {
      try {
        if (failure != null) {
          throw failure;
        }
        buffer.flip();
        while (buffer.hasRemaining()) {
          channel.write(buffer);
        }
        buffer.clear();
      } catch (IOException e) {
        failure = e;
        throw IoFailures.cannot("write " + path, e);
      }
    }

    @Override
    public void close() {
      if (closed) {
        return;
      }
      closed = true;
      try (channel) {
        drain();
        channel.force(true);
        DurableFiles.syncDirectory(path.getParent());
      } catch (IOException e) {
        throw IoFailures.cannot("write " + path, e);
      }
    }
  }
}
