package dev.skipprflink.job.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.rules.Value;
import java.util.Arrays;

/**
 * The keys of one kind of object, numbered from zero as they are added. It expects each key to be
 * followed by the one that followed it last time, and looks a key up by hash when that is wrong.
 */
public final class KeyTable {
  /** The previous key of an object's first key. */
  public static final int START = -1;

  public static final int UNKNOWN = -2;
  public static final int MALFORMED = -3;

  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Key[] keys = new Key[4];
  private int size;

  /** By the number of the previous key, plus one. */
  private int[] successors = new int[keys.length + 1];

  /** Open addressing, at most a quarter full. */
  private Key[] buckets = new Key[4 * keys.length];

  public void add(String name) {
    if (size == keys.length) {
      grow();
    }
    Key key = new Key(name, size);
    keys[size] = key;
    successors[size] = size;
    buckets[bucketOf(key)] = key;
    size++;
  }

  public void removeLast() {
    size--;
    buckets[bucketOf(keys[size])] = null;
    keys[size] = null;
  }

  /** Takes a key and its colon. Returns its number, {@link #UNKNOWN} or {@link #MALFORMED}. */
  public int take(JsonCursor in, int previous) {
    int expected = successors[previous + 1];
    in.peek();
    return expected < size && keys[expected].take(in) ? expected : lookUp(in, previous);
  }

  private int lookUp(JsonCursor in, int previous) {
    if (!in.takeString() || !in.take(':')) {
      return MALFORMED;
    }
    byte[] text = in.string().array();
    int start = in.string().start();
    int length = in.string().end() - start;
    Key key = buckets[bucketOf(hash(text, start, length), text, start, length)];
    if (key == null) {
      return UNKNOWN;
    }
    successors[previous + 1] = key.number;
    return key.number;
  }

  private int bucketOf(Key key) {
    return bucketOf(key.hash, key.text, 0, key.length);
  }

  /** The bucket that holds the key, or the empty one where it belongs. */
  private int bucketOf(long hash, byte[] text, int start, int length) {
    int mask = buckets.length - 1;
    int bucket = (int) (hash >>> Long.numberOfLeadingZeros(mask));
    while (buckets[bucket] != null && !buckets[bucket].is(hash, text, start, length)) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, 2 * size);
    successors = Arrays.copyOf(successors, keys.length + 1);
    buckets = new Key[4 * keys.length];
    for (int i = 0; i < size; i++) {
      buckets[bucketOf(keys[i])] = keys[i];
    }
  }

  /** Each step is one to one, so keys with the same hash and whole words have the same rest. */
  static long hash(byte[] text, int start, int length) {
    long hash = 0;
    int done = 0;
    for (; done + Long.BYTES <= length; done += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ Words.at(text, start + done)) * HASH_MULTIPLIER, 29);
    }
    long rest = Words.at(text, start + done) & Words.firstBytes(length - done);
    return (hash ^ rest) * HASH_MULTIPLIER;
  }

  private static final class Key {
    final int number;
    final int length;
    final byte[] text;
    final long hash;

    /** The key as JSON with its colon, padded. It has no LF, so a match stays in its line. */
    final byte[] written;

    final int writtenLength;
    final long firstMask;
    final long firstWord;

    Key(String name, int number) {
      byte[] utf8 = name.getBytes(UTF_8);
      this.number = number;
      this.length = utf8.length;
      this.text = Arrays.copyOf(utf8, length + Long.BYTES);
      this.hash = hash(text, 0, length);
      byte[] json = (new Value.Text(name).toJson() + ":").getBytes(UTF_8);
      this.writtenLength = json.length;
      this.written = Arrays.copyOf(json, writtenLength + Long.BYTES);
      this.firstMask = writtenLength < Long.BYTES ? Words.firstBytes(writtenLength) : -1;
      this.firstWord = Words.at(written, 0);
    }

    boolean take(JsonCursor in) {
      byte[] bytes = in.bytes();
      int start = in.position();
      if ((Words.at(bytes, start) & firstMask) != firstWord) {
        return false;
      }
      for (int done = Long.BYTES; done < writtenLength; done += Long.BYTES) {
        // The last word overlaps the one before it, and so needs no mask.
        int at = Math.min(done, writtenLength - Long.BYTES);
        if (Words.at(bytes, start + at) != Words.at(written, at)) {
          return false;
        }
      }
      in.moveTo(start + writtenLength);
      return true;
    }

    boolean is(long otherHash, byte[] other, int start, int otherLength) {
      if (hash != otherHash || length != otherLength) {
        return false;
      }
      for (int at = 0; at + Long.BYTES <= length; at += Long.BYTES) {
        if (Words.at(other, start + at) != Words.at(text, at)) {
          return false;
        }
      }
      return true;
    }
  }
}
