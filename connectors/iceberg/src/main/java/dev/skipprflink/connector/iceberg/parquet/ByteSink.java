package dev.skipprflink.connector.iceberg.parquet;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;

/**
 * A growing array of little-endian bytes, open to the loops that fill and scan it. Eight spare
 * bytes follow whatever was reserved, so a whole word can be read or written at any position.
 */
final class ByteSink extends OutputStream {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] EMPTY = new byte[0];

  private byte[] array = EMPTY;
  private int size;

  static int getBit(byte[] bitmap, int index) {
    return (bitmap[index >>> 3] >> (index & 7)) & 1;
  }

  static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  static long getLong(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  static void putInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  static void putLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  int capacity() {
    return array.length;
  }

  /** Keeps the first {@code newSize} bytes, or takes in bytes written to reserved room. */
  void resize(int newSize) {
    size = newSize;
  }

  /** Makes room for {@code count} bytes after the current ones, and returns the array. */
  byte[] reserve(long count) {
    int needed = Math.toIntExact(size + count + Long.BYTES);
    if (needed > array.length) {
      array = Arrays.copyOf(array, Math.max(needed, array.length + array.length / 2));
    }
    return array;
  }

  /** Keeps the first {@code newSize} bytes, and gives up the memory of the rest. */
  void shrink(int newSize) {
    array = Arrays.copyOf(array, newSize + Long.BYTES);
    size = newSize;
  }

  /** Empties the sink and gives up its memory. */
  void release() {
    array = EMPTY;
    size = 0;
  }

  @Override
  public void write(int value) {
    reserve(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    System.arraycopy(bytes, offset, reserve(length), size, length);
    size += length;
  }

  void write(ArrowBuf source, long offset, int length) {
    source.getBytes(offset, reserve(length), size, length);
    size += length;
  }

  void writeVarInt(int value) {
    int rest = value;
    for (; (rest & ~0x7F) != 0; rest >>>= 7) {
      write(rest | 0x80);
    }
    write(rest);
  }

  /** A view, valid until the next change. */
  BytesInput bytes() {
    return BytesInput.from(array, 0, size);
  }
}
