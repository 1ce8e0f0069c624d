package dev.skipprflink.job.format;

import java.util.Set;

/** Weighs whether the bytes past ASCII in some text are UTF-8 or Windows-1252. */
final class Accents {
  /** Windows-1252 seldom looks like UTF-8 by chance, while one damaged line has many odd bytes. */
  private static final int WEIGHT_OF_UTF8 = 20;

  /** The bytes that Windows-1252 does not have, and two letters that mostly mean binary data. */
  private static final Set<Integer> UNLIKELY = Set.of(0x81, 0x8D, 0x8F, 0x90, 0x9D, 0xFE, 0xFF);

  private long utf8;
  private long windows;
  private long neither;

  /** Counts each run of such bytes. */
  Accents add(byte[] bytes, int from, int to) {
    for (int at = Bytes.nextNonAscii(bytes, from, to); at < to; ) {
      int end = at;
      while (end < to && bytes[end] < 0) {
        end++;
      }
      if (isUtf8(bytes, at, end)) {
        utf8++;
      } else if (isLikelyWindows(bytes, at, end, to)) {
        windows++;
      } else {
        neither++;
      }
      at = Bytes.nextNonAscii(bytes, end, to);
    }
    return this;
  }

  boolean areUtf8() {
    return utf8 > 0 && WEIGHT_OF_UTF8 * utf8 >= windows;
  }

  boolean areWindows() {
    return windows > WEIGHT_OF_UTF8 * utf8 && windows > neither;
  }

  /** Whether more text is unlikely to change the verdict. */
  boolean areTelling() {
    return utf8 > 0 || windows > WEIGHT_OF_UTF8;
  }

  static boolean isUtf8(byte[] bytes, int from, int to) {
    for (int at = Bytes.nextNonAscii(bytes, from, to); at < to; ) {
      int lead = bytes[at++] & 0xFF;
      if (lead < 0xC2 || lead > 0xF4) {
        return false;
      }
      for (int more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3; more > 0; more--) {
        if (at == to || (bytes[at++] & 0xC0) != 0x80) {
          return false;
        }
      }
      at = Bytes.nextNonAscii(bytes, at, to);
    }
    return true;
  }

  private static boolean isLikelyWindows(byte[] bytes, int from, int end, int to) {
    for (int at = from; at < end; at++) {
      if (UNLIKELY.contains(bytes[at] & 0xFF)) {
        return false;
      }
    }
    // The first half of a UTF-8 letter is Ã, which in real words comes before another capital.
    return bytes[end - 1] != (byte) 0xC3 || (end < to && bytes[end] >= 'A' && bytes[end] <= 'Z');
  }
}
