package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.job.batch.ArrowParts;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.Objects;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;

/** The values of a leaf that are not null, laid out as Arrow has them. A boolean takes a byte. */
final class DenseValues {
  private final ColumnType.Kind kind;

  /** Zero for text and binary. */
  private final int width;

  private final ByteSink bytes = new ByteSink();

  /** Where each text starts, and after them where the last one ends. */
  private int[] starts = new int[1];

  private int count;

  DenseValues(ColumnType.Kind kind) {
    this.kind = kind;
    this.width = kind == ColumnType.Kind.BOOLEAN ? 1 : ArrowParts.width(kind);
  }

  int count() {
    return count;
  }

  int longest() {
    int longest = width;
    for (int i = 0; width == 0 && i < count; i++) {
      longest = Math.max(longest, starts[i + 1] - starts[i]);
    }
    return longest;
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
    byte[] in = dictionary.bytes.array();
    if (width == 0) {
      reserveStarts(count + values);
      int[] theirs = dictionary.starts;
      for (int i = 0; i < values; i++) {
        int id = Objects.checkIndex(ids[from + i], dictionary.count);
        bytes.write(in, theirs[id], theirs[id + 1] - theirs[id]);
        starts[count + i + 1] = bytes.size();
      }
    } else {
      byte[] out = bytes.reserve((long) values * width);
      int at = bytes.size();
      for (int i = 0; i < values; i++, at += width) {
        copy(in, Objects.checkIndex(ids[from + i], dictionary.count) * width, out, at);
      }
      bytes.resize(at);
    }
    count += values;
  }

  /**
   * Adds Arrow's buffers for this many slots. The values go where {@code validity} has a bit, or
   * everywhere if it is null.
   */
  void spread(byte[] validity, int slots, ArrowParts parts) {
    byte[] in = bytes.array();
    if (kind == ColumnType.Kind.BOOLEAN) {
      byte[] bits = new byte[(slots + 7) / 8];
      for (int slot = 0, next = 0; slot < slots; slot++) {
        if (validity == null || ByteSink.getBit(validity, slot) == 1) {
          bits[slot >>> 3] |= (byte) (in[next++] << (slot & 7));
        }
      }
      parts.buffer(bits, bits.length);
    } else if (width == 0) {
      byte[] offsets = new byte[(slots + 1) * Integer.BYTES];
      for (int slot = 0, next = 0; slot < slots; slot++) {
        next += validity == null ? 1 : ByteSink.getBit(validity, slot);
        ByteSink.putInt(offsets, (slot + 1) * Integer.BYTES, starts[next]);
      }
      parts.buffer(offsets, offsets.length);
      parts.buffer(in, bytes.size());
    } else if (validity == null) {
      parts.buffer(in, bytes.size());
    } else {
      byte[] out = new byte[slots * width];
      for (int slot = 0, next = 0; slot < slots; slot++) {
        if (ByteSink.getBit(validity, slot) == 1) {
          copy(in, width * next++, out, slot * width);
        }
      }
      parts.buffer(out, out.length);
    }
  }

  private void copy(byte[] in, int from, byte[] out, int to) {
    switch (width) {
      case Long.BYTES -> ByteSink.putLong(out, to, ByteSink.getLong(in, from));
      case Integer.BYTES -> ByteSink.putInt(out, to, ByteSink.getInt(in, from));
      default -> System.arraycopy(in, from, out, to, width);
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
