package dev.skipprflink.job.decode.json;

import java.util.Arrays;
import java.util.HexFormat;

/** Reads JSON strings, checking their escapes and their UTF-8, and holds the last one's text. */
public final class StringScanner {
  private static final int INVALID = -1;

  private final byte[] bytes;
  private byte[] unescaped = new byte[0];
  private boolean hasEscapes;
  private int start;
  private int end;

  StringScanner(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Holds the text as UTF-8, with a word to spare after {@link #end}. */
  public byte[] array() {
    return hasEscapes ? unescaped : bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Reads from after an opening quote. Returns the place after the closing one, or -1. */
  int read(int from) {
    int at = skipAscii(from);
    if (bytes[at] != '"') {
      return readUncommon(from, at);
    }
    hasEscapes = false;
    start = from;
    end = at;
    return at + 1;
  }

  /** Stops at a quote, a backslash, a control character or a byte that is not ASCII. */
  private int skipAscii(int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = Words.at(bytes, at);
      long quotes = (word ^ (Words.ONES * '"')) - Words.ONES;
      long backslashes = (word ^ (Words.ONES * '\\')) - Words.ONES;
      long controls = word - Words.ONES * ' ';
      long marks = (quotes | backslashes | controls | word) & Words.HIGH_BITS;
      if (marks != 0) {
        return at + Words.beforeMark(marks);
      }
    }
  }

  private int readUncommon(int from, int firstStop) {
    hasEscapes = false;
    end = 0;
    int uncopied = from;
    int at = firstStop;
    while (bytes[at] != '"') {
      if (bytes[at] == '\\') {
        hasEscapes = true;
        copy(uncopied, at);
        at = unescape(at + 1);
        uncopied = at;
      } else {
        at = skipMultibyte(at);
      }
      if (at == INVALID) {
        return INVALID;
      }
      if (bytes[at] >= 0) {
        at = skipAscii(at);
      }
    }
    if (hasEscapes) {
      copy(uncopied, at);
      start = 0;
    } else {
      start = from;
      end = at;
    }
    return at + 1;
  }

  /** Skips one character of two to four bytes: not overlong, no surrogate, within Unicode. */
  private int skipMultibyte(int at) {
    int word = (int) Words.at(bytes, at);
    if ((word & 0xC0E0) == 0x80C0) {
      return (word & 0x1E) != 0 ? at + 2 : INVALID;
    }
    if ((word & 0xC0C0F0) == 0x8080E0) {
      int top = word & 0x200F;
      return top != 0 && top != 0x200D ? at + 3 : INVALID;
    }
    if ((word & 0xC0C0C0F8) == 0x808080F0) {
      int plane = (word & 0x07) << 2 | (word >>> 12 & 0x03);
      return plane >= 1 && plane <= 16 ? at + 4 : INVALID;
    }
    return INVALID;
  }

  /** Leaves room for one more character, and the word to spare. */
  private void copy(int from, int to) {
    int needed = end + to - from + 2 * Long.BYTES;
    if (needed > unescaped.length) {
      unescaped = Arrays.copyOf(unescaped, Math.max(needed, 2 * unescaped.length));
    }
    System.arraycopy(bytes, from, unescaped, end, to - from);
    end += to - from;
  }

  private int unescape(int at) {
    if (bytes[at] == 'u') {
      return unescapeUnicode(at + 1);
    }
    int character =
        switch (bytes[at]) {
          case '"', '\\', '/' -> bytes[at];
          case 'b' -> '\b';
          case 'f' -> '\f';
          case 'n' -> '\n';
          case 'r' -> '\r';
          case 't' -> '\t';
          default -> INVALID;
        };
    unescaped[end++] = (byte) character;
    return character == INVALID ? INVALID : at + 1;
  }

  private int unescapeUnicode(int at) {
    int unit = fourHexDigits(at);
    if (unit == INVALID) {
      return INVALID;
    }
    if (!Character.isSurrogate((char) unit)) {
      encode(unit);
      return at + 4;
    }
    int low = bytes[at + 4] == '\\' && bytes[at + 5] == 'u' ? fourHexDigits(at + 6) : INVALID;
    if (!Character.isSurrogatePair((char) unit, (char) low)) {
      return INVALID;
    }
    encode(Character.toCodePoint((char) unit, (char) low));
    return at + 10;
  }

  private int fourHexDigits(int from) {
    int value = 0;
    for (int at = from; at < from + 4; at++) {
      if (!HexFormat.isHexDigit(bytes[at])) {
        return INVALID;
      }
      value = value << 4 | HexFormat.fromHexDigit(bytes[at]);
    }
    return value;
  }

  private void encode(int codePoint) {
    if (codePoint < 0x80) {
      unescaped[end++] = (byte) codePoint;
      return;
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    unescaped[end++] = (byte) (0xFF80 >> following | codePoint >> (6 * following));
    for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
      unescaped[end++] = (byte) (0x80 | (codePoint >> shift & 0x3F));
    }
  }
}
