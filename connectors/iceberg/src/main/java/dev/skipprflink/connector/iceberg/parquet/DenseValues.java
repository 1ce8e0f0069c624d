package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.job.batch.ArrowParts;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.Objects;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;

/** The values of a leaf that are not null, laid out as Arrow has them. A boolean takes a byte. */
final class DenseValues {
  private static final int SHORT_BYTES = 24;

  private final ColumnType.Kind kind;

  /** Zero for text and binary. */
  private final int width;

  private final ByteSink bytes = new ByteSink();

  /** Where each text starts, and after them where the last one ends. */
  private int[] starts = new int[1];

  private int count;

  /** Of a dictionary: the bytes of its longest value. */
  private int longest;

  DenseValues(ColumnType.Kind kind) {
    this.kind = kind;
    this.width = kind == ColumnType.Kind.BOOLEAN ? 1 : ArrowParts.width(kind);
  }

  int count() {
    return count;
  }

  int longest() {
    return longest;
  }

  /** Fits the values to be picked from. */
  void becomeDictionary() {
    longest = width;
    for (int i = 0; width == 0 && i < count; i++) {
      longest = Math.max(longest, starts[i + 1] - starts[i]);
    }
    bytes.reserve(SHORT_BYTES);
  }

  void clear() {
    count = 0;
    bytes.resize(0);
  }

  /** Replaces the values with those of a page in the plain encoding. */
  void readPlain(PrimitiveType stored, byte[] page, int from, int end, int values) {
    clear();
    count = values;
    if (width == 0) {
      readTexts(page, from, end);
      return;
    }
    byte[] out = bytes.reserve((long) values * width);
    bytes.resize(values * width);
    switch (kind) {
      case BOOLEAN -> {
        for (int i = 0; i < values; i++) {
          out[i] = (byte) ((page[from + (i >>> 3)] >> (i & 7)) & 1);
        }
      }
      case DECIMAL -> readDecimals(stored, page, from, out);
      default -> {
        Objects.checkFromIndexSize(from, values * width, end);
        System.arraycopy(page, from, out, 0, values * width);
      }
    }
  }

  /** Replaces the values with false and true, which is the dictionary of booleans in runs. */
  void holdBothBooleans() {
    clear();
    bytes.write(0);
    bytes.write(1);
    count = 2;
  }

  void addRange(DenseValues source, int from, int values) {
    if (width > 0) {
      bytes.write(source.bytes.array(), from * width, values * width);
    } else {
      int shift = bytes.size() - source.starts[from];
      bytes.write(
          source.bytes.array(),
          source.starts[from],
          source.starts[from + values] - source.starts[from]);
      reserveStarts(count + values);
      for (int i = 1; i <= values; i++) {
        starts[count + i] = source.starts[from + i] + shift;
      }
    }
    count += values;
  }

  void addPicked(DenseValues dictionary, int[] ids, int from, int values) {
    if (width == 0) {
      pickTexts(dictionary, ids, from, values);
    } else {
      byte[] out = bytes.reserve((long) values * width + SHORT_BYTES);
      if (width == Long.BYTES) {
        pickLongs(dictionary.bytes.array(), ids, from, values, out, bytes.size());
      } else {
        pickOthers(dictionary.bytes.array(), ids, from, values, out, bytes.size());
      }
      bytes.resize(bytes.size() + values * width);
    }
    count += values;
  }

  /**
   * Adds Arrow's buffers for this many slots. The values go where {@code validity} has a bit, or
   * everywhere if it is null.
   */
  void spread(byte[] validity, int slots, ArrowParts parts) {
    if (kind == ColumnType.Kind.BOOLEAN) {
      parts.buffer(bits(validity, slots), (slots + 7) / 8);
    } else if (width == 0) {
      parts.buffer(validity == null ? starts : offsets(validity, slots), slots + 1);
      parts.buffer(bytes.array(), bytes.size());
    } else {
      parts.buffer(validity == null ? bytes.array() : withGaps(validity, slots), slots * width);
    }
  }

  private static void pickLongs(byte[] in, int[] ids, int from, int values, byte[] out, int at) {
    for (int i = 0; i < values; i++) {
      ByteSink.putLong(out, at + i * Long.BYTES, ByteSink.getLong(in, ids[from + i] * Long.BYTES));
    }
  }

  private void pickOthers(byte[] in, int[] ids, int from, int values, byte[] out, int at) {
    for (int i = 0; i < values; i++) {
      copy(in, ids[from + i] * width, out, at + i * width, width);
    }
  }

  private void pickTexts(DenseValues dictionary, int[] ids, int from, int values) {
    reserveStarts(count + values);
    byte[] in = dictionary.bytes.array();
    byte[] out = bytes.reserve((long) values * dictionary.longest + SHORT_BYTES);
    int[] theirs = dictionary.starts;
    int[] ours = starts;
    int at = bytes.size();
    for (int i = 0, next = count + 1; i < values; i++) {
      int start = theirs[ids[from + i]];
      int length = theirs[ids[from + i] + 1] - start;
      copy(in, start, out, at, length);
      at += length;
      ours[next + i] = at;
    }
    bytes.resize(at);
  }

  private byte[] bits(byte[] validity, int slots) {
    byte[] in = bytes.reserve(0);
    byte[] bits = new byte[(slots + 7) / 8];
    for (int slot = 0, next = 0; slot < slots; slot++) {
      int isValid = validity == null ? 1 : ByteSink.getBit(validity, slot);
      bits[slot >>> 3] |= (byte) ((in[next] & isValid) << (slot & 7));
      next += isValid;
    }
    return bits;
  }

  private int[] offsets(byte[] validity, int slots) {
    int[] offsets = new int[slots + 1];
    for (int slot = 0, next = 0; slot < slots; slot++) {
      next += ByteSink.getBit(validity, slot);
      offsets[slot + 1] = starts[next];
    }
    return offsets;
  }

  /**
   * A null's slot gets the next value's bytes, which spares a branch that no processor can predict.
   */
  private byte[] withGaps(byte[] validity, int slots) {
    byte[] in = bytes.reserve(SHORT_BYTES);
    byte[] out = new byte[slots * width + SHORT_BYTES];
    for (int slot = 0, at = 0; slot < slots; slot++) {
      copy(in, at, out, slot * width, width);
      at += width * ByteSink.getBit(validity, slot);
    }
    return out;
  }

  /**
   * A short value is copied as whole words, with what follows it. Both arrays must have room for
   * that.
   */
  private static void copy(byte[] in, int from, byte[] out, int to, int length) {
    if (length <= SHORT_BYTES) {
      for (int word = 0; word < SHORT_BYTES; word += Long.BYTES) {
        ByteSink.putLong(out, to + word, ByteSink.getLong(in, from + word));
      }
    } else {
      System.arraycopy(in, from, out, to, length);
    }
  }

  private void readTexts(byte[] page, int from, int end) {
    byte[] out = bytes.reserve(end - from);
    reserveStarts(count);
    int size = 0;
    for (int i = 0, at = from; i < count; i++) {
      int length = ByteSink.getInt(page, at);
      System.arraycopy(page, at + Integer.BYTES, out, size, length);
      at += Integer.BYTES + length;
      size += length;
      starts[i + 1] = size;
    }
    bytes.resize(size);
  }

  /** Parquet has them as whole numbers, or as big-endian bytes of one length. */
  private void readDecimals(PrimitiveType stored, byte[] page, int from, byte[] out) {
    boolean isBigEndian =
        stored.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    int length =
        isBigEndian
            ? stored.getTypeLength()
            : stored.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT32
                ? Integer.BYTES
                : Long.BYTES;
    for (int i = 0; i < count; i++) {
      int at = from + i * length;
      int to = i * width;
      for (int place = 0; place < length; place++) {
        out[to + place] = page[at + (isBigEndian ? length - 1 - place : place)];
      }
      Arrays.fill(out, to + length, to + width, (byte) (out[to + length - 1] >> 7));
    }
  }

  private void reserveStarts(int values) {
    if (starts.length <= values) {
      starts = Arrays.copyOf(starts, Math.max(values + 1, starts.length + starts.length / 2));
    }
  }
}
