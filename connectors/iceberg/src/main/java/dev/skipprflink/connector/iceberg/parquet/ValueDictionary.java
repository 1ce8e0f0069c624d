package dev.skipprflink.connector.iceberg.parquet;

import java.util.Arrays;

/** The distinct values of one column chunk, in plain encoding, numbered as they first appear. */
final class ValueDictionary {
  private static final int MAX_ENTRIES = 1 << 16;
  private static final int MAX_BYTES = 1 << 20;
  private static final int TEXT = 0;
  private static final long MIX = 0x9E3779B97F4A7C15L;

  /** Up to this many entries are cheap, however seldom each is used. */
  private static final int FEW_ENTRIES = 64;

  /** A page must reuse an entry once for this many that it adds. More pages will reuse more. */
  private static final int MAX_ADDED_PER_REUSE = 16;

  private final int width;
  private final ByteSink values = new ByteSink();

  /** Open addressing, at most a quarter full. A slot holds an id plus one, or zero. */
  private int[] slots = new int[16];

  /** By id: the number itself, or the string's hash. */
  private long[] keys = new long[slots.length / 4];

  /** By id: where the value starts in {@link #values}. */
  private int[] starts = new int[keys.length];

  private int count;

  private ValueDictionary(int width) {
    this.width = width;
  }

  static ValueDictionary ofNumbers(int width) {
    return new ValueDictionary(width);
  }

  static ValueDictionary ofText() {
    return new ValueDictionary(TEXT);
  }

  int count() {
    return count;
  }

  ByteSink values() {
    return values;
  }

  long memoryBytes() {
    return values.capacity() + 4L * slots.length + 12L * keys.length;
  }

  /**
   * Finds or makes the id of each plain value. If the dictionary does not pay, the answer is false,
   * it holds only the entries of earlier pages, and it must be given no more.
   *
   * @param onlyPage whether the chunk has no other page that could use the entries
   */
  boolean encode(ByteSink page, int valueCount, int[] ids, boolean onlyPage) {
    int countBefore = count;
    int bytesBefore = values.size();
    if (lookUp(page.array(), valueCount, ids)) {
      int added = count - countBefore;
      // A value that repeats its neighbour does not count: zstd removes it from a plain page too.
      int reused = countRuns(ids, valueCount) - added;
      if (count <= FEW_ENTRIES
          || added <= (long) reused * (onlyPage ? 1 : MAX_ADDED_PER_REUSE) + slack(countBefore)) {
        return true;
      }
    }
    count = countBefore;
    values.shrink(bytesBefore);
    slots = new int[0];
    keys = new long[0];
    starts = new int[0];
    return false;
  }

  private static int slack(int countBefore) {
    return countBefore == 0 ? 0 : FEW_ENTRIES;
  }

  private boolean lookUp(byte[] plain, int valueCount, int[] ids) {
    return width == TEXT
        ? lookUpText(plain, valueCount, ids)
        : lookUpNumbers(plain, valueCount, ids);
  }

  private boolean lookUpNumbers(byte[] plain, int valueCount, int[] ids) {
    for (int i = 0; i < valueCount; i++) {
      int at = i * width;
      long key = width == Long.BYTES ? ByteSink.getLong(plain, at) : ByteSink.getInt(plain, at);
      int slot = home(key);
      int id;
      while ((id = slots[slot] - 1) >= 0 && keys[id] != key) {
        slot = next(slot);
      }
      if (id < 0 && (id = add(slot, key, plain, at, at + width)) < 0) {
        return false;
      }
      ids[i] = id;
    }
    return true;
  }

  private boolean lookUpText(byte[] plain, int valueCount, int[] ids) {
    int at = 0;
    for (int i = 0; i < valueCount; i++) {
      int end = TextCodec.end(plain, at);
      if (end - at > MAX_BYTES) {
        return false;
      }
      long key = hash(plain, at, end);
      int slot = home(key);
      int id;
      while ((id = slots[slot] - 1) >= 0 && (keys[id] != key || !holds(id, plain, at, end))) {
        slot = next(slot);
      }
      if (id < 0 && (id = add(slot, key, plain, at, end)) < 0) {
        return false;
      }
      ids[i] = id;
      at = end;
    }
    return true;
  }

  private boolean holds(int id, byte[] plain, int from, int to) {
    byte[] known = values.array();
    int knownAt = starts[id];
    int at = from;
    // The first word holds the length, so the loop never passes the end of a shorter entry.
    for (; to - at > Long.BYTES; at += Long.BYTES, knownAt += Long.BYTES) {
      if (ByteSink.getLong(known, knownAt) != ByteSink.getLong(plain, at)) {
        return false;
      }
    }
    return lastWord(known, knownAt, to - at) == lastWord(plain, at, to - at);
  }

  /** The new id, or -1 if the dictionary is full. */
  private int add(int slot, long key, byte[] plain, int from, int to) {
    if (count == MAX_ENTRIES || values.size() + to - from > MAX_BYTES) {
      return -1;
    }
    keys[count] = key;
    starts[count] = values.size();
    values.write(plain, from, to - from);
    slots[slot] = ++count;
    if (count == keys.length && count < MAX_ENTRIES) {
      grow();
    }
    return count - 1;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, count * 2);
    starts = Arrays.copyOf(starts, count * 2);
    slots = new int[slots.length * 2];
    for (int id = 0; id < count; id++) {
      int slot = home(keys[id]);
      while (slots[slot] != 0) {
        slot = next(slot);
      }
      slots[slot] = id + 1;
    }
  }

  private int home(long key) {
    return (int) ((key * MIX) >>> Long.numberOfLeadingZeros(slots.length - 1L));
  }

  private int next(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static long hash(byte[] plain, int from, int to) {
    long hash = 0;
    int at = from;
    for (; to - at > Long.BYTES; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ ByteSink.getLong(plain, at)) * MIX, 29);
    }
    return hash ^ lastWord(plain, at, to - at);
  }

  /** One to eight bytes. */
  private static long lastWord(byte[] bytes, int at, int length) {
    return ByteSink.getLong(bytes, at) & (-1L >>> (Long.SIZE - length * Byte.SIZE));
  }

  private static int countRuns(int[] ids, int count) {
    int runs = Math.min(count, 1);
    for (int i = 1; i < count; i++) {
      int difference = ids[i] ^ ids[i - 1];
      runs += (difference | -difference) >>> 31;
    }
    return runs;
  }
}
