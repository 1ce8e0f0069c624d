package dev.skipprflink.job.decode.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.json.Numeral;
import java.util.Arrays;

/** Reads the numbers that a {@link Notation} allows, by way of JSON's grammar. */
public final class NumberReader {
  /** Longer cells are numbers only if JSON would write them the same. */
  private static final int MAX_REWRITTEN_BYTES = 128;

  private static final int PADDING = 2 * Long.BYTES;
  private static final int NONE = -1;

  private final String decimalMark;
  private final boolean grouped;
  private final boolean pointIsDecimal;
  private final byte[] literal = new byte[MAX_REWRITTEN_BYTES + PADDING];
  private final Numeral rewritten = new Numeral(literal);
  private byte[] source;
  private Numeral inPlace;

  public NumberReader(String decimalMark, boolean grouped) {
    this.decimalMark = decimalMark;
    this.grouped = grouped;
    this.pointIsDecimal = decimalMark.equals(".");
  }

  public boolean reads(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return bytes.length > 0 && read(bytes, 0, bytes.length, bytes.length) != null;
  }

  /**
   * The number in a range that is not empty, or null. It is good until the next call.
   *
   * @param length how much of the array is in use
   */
  Numeral read(byte[] bytes, int start, int end, int length) {
    byte first = bytes[start];
    if (first < ',' || first > '9') {
      return null;
    }
    if (end + PADDING <= length) {
      if (bytes != source) {
        source = bytes;
        inPlace = new Numeral(bytes);
      }
      if (inPlace.read(start) == end && (pointIsDecimal || !inPlace.isFraction())) {
        return inPlace;
      }
    }
    if (end - start > MAX_REWRITTEN_BYTES) {
      byte[] copy = Arrays.copyOf(Arrays.copyOfRange(bytes, start, end), end - start + PADDING);
      Numeral number = new Numeral(copy);
      return number.read(0) == end - start && (pointIsDecimal || !number.isFraction())
          ? number
          : null;
    }
    if (!decimalMark.isEmpty()) {
      return rewrite(bytes, start, end, decimalMark.charAt(0), grouped) ? rewritten : null;
    }
    return !isAmbiguous(bytes, start, end)
            && (rewrite(bytes, start, end, ',', false) || rewrite(bytes, start, end, '.', false))
        ? rewritten
        : null;
  }

  /** Whether the one mark could be of thousands as well as of a fraction, as in 1.234. */
  private static boolean isAmbiguous(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int mark = afterDigits(bytes, first, end);
    return mark > first
        && mark - first <= 3
        && bytes[first] != '0'
        && mark + 4 == end
        && (bytes[mark] == '.' || bytes[mark] == ',')
        && afterDigits(bytes, mark + 1, end) == end;
  }

  /** Drops thousands marks and makes the decimal mark a point; true if that gives a number. */
  private boolean rewrite(byte[] bytes, int start, int end, char mark, boolean wholeGroups) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int at = afterDigits(bytes, first, end);
    int size = copy(bytes, start, at, 0);
    if (at == first && at < end && bytes[at] == mark) {
      literal[size++] = '0';
    } else if (at > first && at - first <= 3 && bytes[first] != '0') {
      int firstMark = at;
      int digits = afterGroupMark(bytes, at, end, mark);
      while (digits != NONE && bytes[at] == bytes[firstMark]) {
        at = afterDigits(bytes, digits, end);
        if (at - digits != 3) {
          return false;
        }
        size = copy(bytes, digits, at, size);
        digits = afterGroupMark(bytes, at, end, mark);
      }
      if (at > firstMark && (at == end ? !wholeGroups : bytes[at] != mark)) {
        return false;
      }
    }
    if (at < end && bytes[at] == mark) {
      literal[size++] = '.';
      at++;
    } else if (at < end && bytes[at] == '.') {
      return false;
    }
    size = copy(bytes, at, end, size);
    literal[size] = 0;
    return rewritten.read(0) == size;
  }

  /** Takes the other of point and comma, an apostrophe, or a plain, no-break or narrow space. */
  private static int afterGroupMark(byte[] bytes, int at, int end, char decimal) {
    if (end - at < 4) {
      return NONE;
    }
    byte next = bytes[at];
    if (next == (decimal == '.' ? ',' : '.') || next == '\'' || next == ' ') {
      return at + 1;
    }
    if (next == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0) {
      return at + 2;
    }
    return next == (byte) 0xE2
            && bytes[at + 1] == (byte) 0x80
            && (bytes[at + 2] == (byte) 0xAF || bytes[at + 2] == (byte) 0x99)
        ? at + 3
        : NONE;
  }

  private int copy(byte[] bytes, int from, int to, int size) {
    System.arraycopy(bytes, from, literal, size, to - from);
    return size + to - from;
  }

  private static int afterDigits(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }
}
