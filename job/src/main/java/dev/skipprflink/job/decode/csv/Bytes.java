package dev.skipprflink.job.decode.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.json.Utf8;
import dev.skipprflink.job.decode.json.Words;

/** Searches of a range of bytes, eight at a time. Each gives the range's end for "not found". */
public final class Bytes {
  private Bytes() {}

  public static int find(byte[] bytes, int from, int to, char wanted) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long marks = Words.markEqual(Words.at(bytes, at), wanted);
      if (marks != 0) {
        return at + Words.beforeMark(marks);
      }
    }
    while (at < to && bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  /** Finds an LF, or either of two other characters. */
  static int findLfOr(byte[] bytes, int from, int to, char one, char other) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = Words.at(bytes, at);
      long marks =
          Words.markEqual(word, '\n') | Words.markEqual(word, one) | Words.markEqual(word, other);
      if (marks != 0) {
        return at + Words.beforeMark(marks);
      }
    }
    while (at < to && bytes[at] != '\n' && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return at;
  }

  public static boolean isUtf8(byte[] bytes, int from, int to) {
    int at = from;
    while (at <= to - Long.BYTES && (Words.at(bytes, at) & Words.HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    return at == to || Utf8.isExact(new String(bytes, at, to - at, UTF_8), bytes, at, to);
  }

  public static int afterBom(byte[] bytes, int from, int to) {
    return to - from >= 3
            && bytes[from] == (byte) 0xEF
            && bytes[from + 1] == (byte) 0xBB
            && bytes[from + 2] == (byte) 0xBF
        ? from + 3
        : from;
  }
}
