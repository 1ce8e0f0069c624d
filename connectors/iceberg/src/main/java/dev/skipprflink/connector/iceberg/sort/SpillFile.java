package dev.skipprflink.connector.iceberg.sort;

import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.IoFailures;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Sorted runs of records in one temporary file, which has no name, so even a kill leaves none. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole heap array.
final class SpillFile implements Closeable {
  private static final int WINDOW_BYTES = 128 << 10;

  private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
  private final FileChannel channel;
  private final ByteBuffer pending = ByteBuffer.allocate(WINDOW_BYTES);
  private final List<SortedRun> runs = new ArrayList<>();

  SpillFile() {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile(folder, "skipprd-sort-", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Empties the buffer into a new run. */
  void addRun(SortBuffer records) {
    try {
      long start = channel.position();
      records.drainTo(this::write);
      flush();
      runs.add(new SortedRun(runs.size(), start, channel.position()));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Hands over the records of all runs in order, each as the position of a buffer. */
  void mergeTo(Consumer<ByteBuffer> out) {
    PriorityQueue<SortedRun> queue = new PriorityQueue<>(SpillFile::compare);
    runs.stream().filter(SortedRun::loadKey).forEach(queue::add);
    for (SortedRun run = queue.poll(); run != null; run = queue.poll()) {
      boolean more;
      do {
        run.handOver(out);
        more = run.loadKey();
      } while (more && (queue.isEmpty() || compare(run, queue.peek()) < 0));
      if (more) {
        queue.add(run);
      }
    }
  }

  @Override
  public void close() {
    JobFailures.cleanUp(channel::close);
  }

  private void write(ByteBuffer record) {
    int end = record.position() + SortBuffer.length(record);
    for (int at = record.position(); at < end; ) {
      if (!pending.hasRemaining()) {
        flush();
      }
      int length = Math.min(end - at, pending.remaining());
      pending.put(record.array(), at, length);
      at += length;
    }
  }

  private void flush() {
    try {
      for (pending.flip(); pending.hasRemaining(); ) {
        channel.write(pending);
      }
      pending.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private RuntimeException failure(IOException cause) {
    return IoFailures.cannot("sort rows in the temporary folder " + folder, cause);
  }

  private static int compare(SortedRun a, SortedRun b) {
    int fromA = a.window.position() + SortBuffer.HEADER_BYTES;
    int fromB = b.window.position() + SortBuffer.HEADER_BYTES;
    int order =
        Arrays.compareUnsigned(
            a.window.array(),
            fromA,
            fromA + SortBuffer.keyLength(a.window),
            b.window.array(),
            fromB,
            fromB + SortBuffer.keyLength(b.window));
    return order != 0 ? order : Integer.compare(a.number, b.number);
  }

  /** While it waits for its turn it holds the next key, and not the row, which may be huge. */
  private final class SortedRun {
    private final int number;
    private final long end;
    private long offset;
    private ByteBuffer window = ByteBuffer.allocate(0);

    SortedRun(int number, long offset, long end) {
      this.number = number;
      this.offset = offset;
      this.end = end;
    }

    /** False after the last record. */
    boolean loadKey() {
      if (offset == end && !window.hasRemaining()) {
        return false;
      }
      load(SortBuffer.HEADER_BYTES);
      load(SortBuffer.HEADER_BYTES + SortBuffer.keyLength(window));
      return true;
    }

    void handOver(Consumer<ByteBuffer> out) {
      int length = SortBuffer.length(window);
      load(length);
      int next = window.position() + length;
      out.accept(window);
      window.position(next);
    }

    private void load(int bytes) {
      if (window.remaining() >= bytes) {
        return;
      }
      int capacity = Math.max(bytes, WINDOW_BYTES);
      window =
          window.capacity() == capacity
              ? window.compact()
              : ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(window);
      try {
        while (window.position() < capacity && offset < end) {
          // The JDK copies through, and keeps, a native buffer as large as the largest read.
          long wanted =
              Math.min(Math.min(capacity - window.position(), WINDOW_BYTES), end - offset);
          int read = channel.read(window.limit(window.position() + (int) wanted), offset);
          if (read < 0) {
            throw new EOFException("the file is cut short");
          }
          offset += read;
        }
      } catch (IOException e) {
        throw failure(e);
      }
      window.flip();
    }
  }
}
