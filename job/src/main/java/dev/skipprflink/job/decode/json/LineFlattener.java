package dev.skipprflink.job.decode.json;

import java.util.Arrays;

/**
 * Writes a line of JSON again with its nested fields at the top, under keys joined by {@code _}, so
 * that the scanners can take it. Values are copied unchecked, and keys that collide are repeated:
 * the scanners decline both.
 */
public final class LineFlattener {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_BYTES = 1 << 20;

  private byte[] flat = new byte[1024];
  private JsonCursor cursor = new JsonCursor(flat);
  private int length;

  /** The keys that lead to the object being read, as ranges of the input. */
  private final int[] keyStarts = new int[MAX_DEPTH];

  private final int[] keyEnds = new int[MAX_DEPTH];

  /** The hashes of the keys so far in the objects being read; odd for one that held an object. */
  private final long[] hashes = new long[512];

  /** A cursor before the flat line, good until the next call; null to leave it to the parser. */
  public JsonCursor flatten(JsonCursor in) {
    length = 0;
    append('{');
    if (!in.take('{') || !object(in, 0, 0) || in.peek() != '\n') {
      return null;
    }
    append('}');
    append('\n');
    cursor.moveTo(0);
    return cursor;
  }

  /** Takes the rest of an object, after its brace. */
  private boolean object(JsonCursor in, int depth, int firstHash) {
    if (in.take('}')) {
      return true;
    }
    int hashCount = firstHash;
    boolean anyObject = false;
    do {
      in.peek();
      keyStarts[depth] = in.position() + 1;
      if (!in.takeString()) {
        return false;
      }
      keyEnds[depth] = in.position() - 1;
      long hash =
          KeyTable.hash(
              in.string().array(), in.string().start(), in.string().end() - in.string().start());
      if (!in.take(':') || length > MAX_BYTES) {
        return false;
      }
      boolean isObject = in.take('{');
      anyObject |= isObject;
      if (anyObject && repeatsAnObjectsKey(hash | 1, isObject, firstHash, hashCount)) {
        return false;
      }
      if (hashCount == hashes.length) {
        return false;
      }
      hashes[hashCount++] = isObject ? hash | 1 : hash & ~1L;
      if (!(isObject
          ? depth + 1 < MAX_DEPTH && object(in, depth + 1, hashCount)
          : field(in, depth))) {
        return false;
      }
    } while (in.take(','));
    return in.take('}');
  }

  /** The later of two such values wins, which the flat line could not show. */
  private boolean repeatsAnObjectsKey(long oddHash, boolean isObject, int from, int to) {
    for (int i = from; i < to; i++) {
      if ((isObject ? hashes[i] | 1 : hashes[i]) == oddHash) {
        return true;
      }
    }
    return false;
  }

  private boolean field(JsonCursor in, int depth) {
    int start = in.position();
    if (!in.skipValue()) {
      return false;
    }
    if (length > 1) {
      append(',');
    }
    for (int step = 0; step <= depth; step++) {
      append(step == 0 ? '"' : '_');
      append(in.bytes(), keyStarts[step], keyEnds[step]);
    }
    append('"');
    append(':');
    append(in.bytes(), start, in.position());
    return true;
  }

  private void append(char ascii) {
    makeRoom(1);
    flat[length++] = (byte) ascii;
  }

  private void append(byte[] bytes, int from, int to) {
    makeRoom(to - from);
    System.arraycopy(bytes, from, flat, length, to - from);
    length += to - from;
  }

  private void makeRoom(int count) {
    if (length + count + JsonCursor.PADDING > flat.length) {
      flat = Arrays.copyOf(flat, 2 * (length + count) + JsonCursor.PADDING);
      cursor = new JsonCursor(flat);
    }
  }
}
