package dev.skipprflink.job.decode.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes at a time. The first byte is the lowest of its word. */
public final class Words {
  static final long ONES = 0x0101010101010101L;
  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Marks the first byte that equals {@code ascii} with its high bit. Later marks mean nothing. */
  public static long markEqual(long word, char ascii) {
    long difference = word ^ (ONES * ascii);
    return (difference - ONES) & ~difference & HIGH_BITS;
  }

  /** How many bytes come before the first mark; eight if there is none. */
  public static int beforeMark(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }

  /** A mask for the first {@code count} bytes, of at most seven. */
  static long firstBytes(int count) {
    return (1L << (count << 3)) - 1;
  }
}
