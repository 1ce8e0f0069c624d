package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The bytes of a stream that have been read but not yet given out. */
final class Window implements Closeable {
  static final int CHUNK_BYTES = 1 << 20;

  private static final int FIRST_BYTES = 16 << 10;
  private static final int MAX_BYTES = Lines.MAX_LINE_BYTES + 2 * CHUNK_BYTES;

  /** The JDK copies through a native buffer of the size asked for, and keeps it for the thread. */
  private static final int MAX_READ_BYTES = 256 << 10;

  private final InputStream in;
  private final Payload payload;
  private final boolean live;
  private int wanted;
  private byte[] bytes = new byte[0];
  private int start;
  private int end;
  private long offset;
  private boolean ended;
  private DamagedInputException damage;

  /**
   * Makes an empty window.
   *
   * @param live whether a read may wait for a sender
   * @param sizeHint how many bytes are likely to come, or 0
   */
  Window(InputStream in, Payload payload, boolean live, long sizeHint) {
    this.in = in;
    this.payload = payload;
    this.live = live;
    this.offset = payload.offset();
    this.wanted = sizeHint > 0 ? (int) Math.min(CHUNK_BYTES, sizeHint + 1) : FIRST_BYTES;
  }

  /** A window on what {@code filter} makes of the bytes that this one has not given out. */
  Window through(UnaryOperator<InputStream> filter) {
    return new Window(filter.apply(asStream()), payload, live, 0);
  }

  /** Reads at least one more byte, unless the stream has ended, and then whatever is at hand. */
  void fill() throws IOException {
    makeRoom();
    try {
      do {
        int count = in.read(bytes, end, Math.min(bytes.length - end, MAX_READ_BYTES));
        ended = count < 0;
        end += Math.max(count, 0);
      } while (!ended && end < bytes.length && !isStalled());
    } catch (DamagedInputException e) {
      damage = e;
      ended = true;
    }
  }

  /** Whether the window starts with these bytes. It reads no more than it takes to tell. */
  boolean startsWith(int... prefix) throws IOException {
    for (int i = 0; i < prefix.length; i++) {
      if (!reaches(i + 1) || bytes[start + i] != (byte) prefix[i]) {
        return false;
      }
    }
    return true;
  }

  /** Reads until it holds that many bytes. False if there are fewer. */
  boolean reaches(int count) throws IOException {
    while (length() < count && !ended) {
      fill();
    }
    return length() >= count;
  }

  /** Whether the next read might have to wait. */
  boolean isStalled() throws IOException {
    return live && !ended && in.available() == 0;
  }

  /** Gives out the first bytes. */
  Lines take(int count, Layout layout) {
    long from = offset;
    byte[] taken;
    if (start == 0 && count >= bytes.length / 2) {
      taken = bytes;
      bytes = Arrays.copyOfRange(taken, count, end);
      end -= count;
      offset += count;
    } else {
      taken = Arrays.copyOfRange(bytes, start, start + count);
      skip(count);
    }
    return new Lines(payload.uri(), payload.key(), from, taken, count, layout);
  }

  void skip(int count) {
    start += count;
    offset += count;
  }

  /** Skips what it holds of the bytes before that offset. */
  void skipTo(long target) {
    skip((int) Math.max(0, Math.min(length(), target - offset)));
  }

  /** The array, of which {@link #start} to {@link #end} count. It changes with any other call. */
  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  int length() {
    return end - start;
  }

  /** The source offset of the first byte. */
  long offset() {
    return offset;
  }

  Payload payload() {
    return payload;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Why the stream ended early, if it did. */
  Optional<DamagedInputException> damage() {
    return Optional.ofNullable(damage);
  }

  /** The rest of the bytes, for use instead of this window. */
  InputStream asStream() {
    return new BlockStream(this) {
      @Override
      public int read(byte[] into, int at, int room) throws IOException {
        if (!reaches(1)) {
          if (damage != null) {
            throw damage;
          }
          return -1;
        }
        int count = Math.min(room, length());
        System.arraycopy(bytes, start, into, at, count);
        Window.this.skip(count);
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private void makeRoom() {
    if (end < bytes.length) {
      return;
    }
    int length = length();
    int capacity = Math.max(wanted, Math.min(MAX_BYTES, 2 * length));
    byte[] room = capacity == bytes.length ? bytes : new byte[capacity];
    System.arraycopy(bytes, start, room, 0, length);
    bytes = room;
    start = 0;
    end = length;
    wanted = Math.min(CHUNK_BYTES, 4 * wanted);
  }
}
