package dev.skipprflink.connector.iceberg.sort;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Records in memory. A record is its key's length, its whole length, the key and a packed row.
 *
 * <p>They are sorted five key bytes at a time, as longs that end in the record's number. That needs
 * no object for a record, and keeps equal keys in the order in which they came.
 */
final class SortBuffer {
  static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int NUMBER_BITS = 24;
  private static final int DIGIT_BYTES = 5;

  /** Records from {@code from} up to {@code to} whose keys agree up to {@code depth}. */
  private record Ties(int from, int to, int depth) {}

  private final GrowingBuffer bytes = new GrowingBuffer();
  private int[] starts = new int[64];
  private int count;

  /** Starts a record, whose key and then row the caller appends to the result. */
  GrowingBuffer startRecord() {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, count * 2);
    }
    starts[count] = bytes.size();
    bytes.room(HEADER_BYTES).putLong(0);
    return bytes;
  }

  void endKey() {
    bytes.room(0).putInt(starts[count], bytes.size() - starts[count] - HEADER_BYTES);
  }

  void endRecord() {
    bytes.room(0).putInt(starts[count] + Integer.BYTES, bytes.size() - starts[count]);
    count++;
  }

  /** With what sorting needs. Below 256 MiB, the records' numbers fit their bits. */
  long memoryBytes() {
    return bytes.size() + (long) count * (Integer.BYTES + Long.BYTES);
  }

  static int keyLength(ByteBuffer record) {
    return record.getInt(record.position());
  }

  static int length(ByteBuffer record) {
    return record.getInt(record.position() + Integer.BYTES);
  }

  /** Hands over each record in order, as the position of a buffer, and forgets them all. */
  void drainTo(Consumer<ByteBuffer> out) {
    ByteBuffer all = ByteBuffer.wrap(bytes.array()).order(ByteOrder.LITTLE_ENDIAN);
    for (long entry : sorted(all)) {
      out.accept(all.position(starts[number(entry)]));
    }
    bytes.clear();
    count = 0;
  }

  private long[] sorted(ByteBuffer all) {
    long[] order = new long[count];
    Arrays.setAll(order, number -> number);
    Deque<Ties> pending = new ArrayDeque<>(List.of(new Ties(0, count, 0)));
    while (!pending.isEmpty()) {
      Ties ties = pending.pop();
      for (int i = ties.from(); i < ties.to(); i++) {
        int number = number(order[i]);
        order[i] =
            (digit(all, starts[number], ties.depth()) << NUMBER_BITS | number) ^ Long.MIN_VALUE;
      }
      Arrays.sort(order, ties.from(), ties.to());
      int depth = ties.depth() + DIGIT_BYTES;
      int from = ties.from();
      for (int to = from + 1; to <= ties.to(); to++) {
        if (to == ties.to() || (order[to] ^ order[from]) >>> NUMBER_BITS != 0) {
          if (to - from > 1 && all.getInt(starts[number(order[from])]) > depth) {
            pending.push(new Ties(from, to, depth));
          }
          from = to;
        }
      }
    }
    return order;
  }

  private static long digit(ByteBuffer all, int start, int depth) {
    int keyLength = all.getInt(start);
    long digit = 0;
    for (int i = depth; i < depth + DIGIT_BYTES; i++) {
      digit = digit << 8 | (i < keyLength ? all.get(start + HEADER_BYTES + i) & 0xFF : 0);
    }
    return digit;
  }

  private static int number(long entry) {
    return (int) entry & ((1 << NUMBER_BITS) - 1);
  }
}
