package dev.skipprflink.connector.file;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Position;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;

/** Reads a split as chunks of whole lines, without looking inside the lines. */
final class LineSplitReader implements Closeable {
  static final int CHUNK_BYTES = 1 << 20;

  /** How much of an overlong line its deadletter keeps, and how much is searched at a time. */
  private static final int BLOCK_BYTES = 64 << 10;

  private final LineSplit split;
  private final String uri;
  private final Map<String, String> note;
  private final long end;
  private final FileChannel channel;
  private long next = -1;

  LineSplitReader(LineSplit split) {
    this.split = split;
    this.uri = split.file().toUri().toString();
    this.note = split.fingerprint().toNote();
    this.end = split.offset() + split.length();
    try {
      this.channel = FileChannel.open(split.file(), StandardOpenOption.READ);
    } catch (IOException e) {
      throw IoFailures.cannot("read " + split.file(), e);
    }
  }

  Optional<Chunk> next() {
    try {
      if (next < 0) {
        next = firstLineStart();
      }
      return next < end ? Optional.of(read()) : Optional.empty();
    } catch (IOException e) {
      throw IoFailures.cannot("read " + split.file(), e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private long firstLineStart() throws IOException {
    if (!split.fingerprint().isPrefixOf(channel)) {
      // The next attempt lists again, and finds the old content if it was only renamed.
      throw new TransientException(
          split.file() + " was replaced while it was being read. Run the command again.");
    }
    return split.offset() == split.unread().from()
        ? split.offset()
        : nextLineStart(split.offset() - 1, end);
  }

  private Chunk read() throws IOException {
    long start = next;
    long target = Math.min(end, start + CHUNK_BYTES);
    byte[] bytes = FileBytes.read(channel, start, target);
    int length = target == split.unread().to() ? bytes.length : FileBytes.afterLastNewline(bytes);
    if (length > 0) {
      return chunk(bytes, length, start + length, false);
    }
    // One line runs past the chunk, or past the end of the split.
    long lineEnd = nextLineStart(target, split.unread().to());
    boolean overlong = lineEnd - start > Lines.MAX_LINE_BYTES + "\n".length();
    bytes = FileBytes.read(channel, start, overlong ? start + BLOCK_BYTES : lineEnd);
    return chunk(bytes, bytes.length, lineEnd, overlong);
  }

  private Chunk chunk(byte[] bytes, int length, long to, boolean truncated) {
    Chunk chunk =
        new Chunk(
            new Lines(
                uri,
                split.key(),
                next,
                bytes,
                length,
                truncated ? BrokenLayout.TOO_LARGE : JsonLayout.LINES),
            Position.of(next, to, note));
    next = to;
    return chunk;
  }

  /** The place after the first LF at or after {@code from}, or {@code limit} if there is none. */
  private long nextLineStart(long from, long limit) throws IOException {
    for (long block = from; block < limit; block += BLOCK_BYTES) {
      int after =
          FileBytes.afterFirstNewline(
              FileBytes.read(channel, block, Math.min(limit, block + BLOCK_BYTES)));
      if (after >= 0) {
        return block + after;
      }
    }
    return limit;
  }
}
