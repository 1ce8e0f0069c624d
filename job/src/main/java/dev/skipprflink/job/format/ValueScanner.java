package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Finds the end of one JSON value by its brackets and quotes, however the bytes arrive. It leaves
 * judging the value to the decoder, but ends a broken one as early as is safe, so that the next is
 * not lost in it. No rule for that applies to valid JSON.
 */
final class ValueScanner {
  enum Stop {
    /** The bytes ran out. */
    MORE,
    /** The value ends at {@link #position}. */
    END,
    /** The array at the path has been opened. */
    RECORDS
  }

  /** Bounds how often the same bytes are scanned again. Deeper levels are only counted. */
  private static final int KNOWN_DEPTH = 128;

  private final byte[][] path;
  private final boolean singleQuotes;
  private final boolean[] isArray = new boolean[KNOWN_DEPTH + 1];

  private long position;
  private long depth;
  private boolean bare;
  private boolean inList;
  private byte last;
  private byte quote;
  private boolean inString;
  private boolean escaped;
  private boolean multiline;
  private boolean brokenString;

  /** How many blanks began the value's line, and this line; -1 if anything else came first. */
  private long indent;

  private long column;

  /** Where the next value starts if this one proves to be cut after a colon, or -1. */
  private long restart;

  private int matchedSteps;
  private long keyStart;
  private boolean keyMatches;
  private boolean pastRecords;

  ValueScanner(String dottedPath, boolean singleQuotes) {
    this.path =
        Arrays.stream(dottedPath.split("\\.", -1))
            .filter(step -> !dottedPath.isEmpty())
            .map(step -> step.getBytes(UTF_8))
            .toArray(byte[][]::new);
    this.singleQuotes = singleQuotes;
  }

  /** Starts on the value at that offset. In a list, a comma ends a value that has no brackets. */
  void begin(long offset, byte first, long lineIndent, boolean list) {
    position = offset;
    indent = lineIndent;
    inList = list;
    bare = first != '{' && first != '[';
    depth = matchedSteps = last = 0;
    column = restart = keyStart = -1;
    inString = escaped = multiline = brokenString = keyMatches = pastRecords = false;
  }

  /** Goes on after the array of records, which ended before that offset. */
  void resumeAfterRecords(long offset) {
    position = offset;
    last = ']';
    column = restart = -1;
    keyMatches = false;
    pastRecords = true;
  }

  /** Scans on. {@code base} is the offset of {@code bytes[0]}. */
  Stop scan(byte[] bytes, long base, int to) {
    int at = (int) (position - base);
    if (bare && !inList) {
      at = Bytes.nextLineEnd(bytes, at, to);
      return stop(at < to ? Stop.END : Stop.MORE, base + at);
    }
    while (at < to) {
      if (inString) {
        at = scanString(bytes, base, at, to);
        continue;
      }
      byte next = bytes[at];
      switch (next) {
        case ' ', '\t' -> {
          column += column < 0 ? 0 : 1;
          at++;
          continue;
        }
        case '\n', '\r' -> {
          if (depth == 0) {
            return stop(Stop.END, base + at);
          }
          multiline = true;
          column = 0;
          at++;
          continue;
        }
        case '{', '[' -> {
          if (next == '{' && depth > 0 && startsNextValue(base + at)) {
            return stop(Stop.END, restart < 0 ? base + at : restart);
          }
          if (open(next == '[')) {
            return stop(Stop.RECORDS, base + at + 1);
          }
        }
        case '}', ']' -> {
          if (!close(next == ']')) {
            return stop(Stop.END, base + at);
          }
          if (depth == 0 && !bare) {
            return stop(Stop.END, base + at + 1);
          }
        }
        case ',', ':' -> {
          if (next == ',' && depth == 0) {
            return stop(Stop.END, base + at);
          }
        }
        default -> {
          // Text cannot follow a string, so what seemed to end one did not.
          if ((last == '"' && column < 0) || (last == '\n' && next != quote)) {
            inString = true;
            last = '"';
            column = -1;
            continue;
          }
          if (next == '"' || (next == '\'' && singleQuotes)) {
            openString(next, base + at + 1);
          }
        }
      }
      last = inString ? (byte) '"' : next;
      column = -1;
      at++;
    }
    return stop(Stop.MORE, base + to);
  }

  /** At the end of all input: ends the value where another seems to start, or else right here. */
  void giveUp() {
    position = restart < 0 ? position : restart;
  }

  long position() {
    return position;
  }

  /** The indent of what follows the value, if that starts a line; otherwise -1. */
  long nextIndent() {
    return position == restart ? indent : -1;
  }

  /** Whether it is text outside any document, which no more bytes can make a record. */
  boolean isStrayText() {
    return bare && !inList;
  }

  boolean isMultiline() {
    return multiline;
  }

  boolean hasLineEndInString() {
    return brokenString;
  }

  /** The bytes so far are gone, so the value cannot end among them. */
  void forgetRestart() {
    restart = -1;
  }

  private Stop stop(Stop stop, long offset) {
    position = offset;
    return stop;
  }

  private void openString(byte mark, long contentStart) {
    inString = true;
    quote = mark;
    if (depth == matchedSteps + 1 && path.length > 0 && last != ':') {
      keyStart = contentStart;
      keyMatches = false;
    }
  }

  private int scanString(byte[] bytes, long base, int from, int to) {
    int at = escaped ? from : Bytes.nextSpecial(quote, bytes, from, to);
    if (at == to) {
      return to;
    }
    if (Bytes.isLineEnd(bytes[at])) {
      inString = escaped = false;
      brokenString = true;
      last = '\n';
      return at;
    }
    inString = escaped || bytes[at] != quote;
    escaped = !escaped && bytes[at] == '\\';
    if (!inString && keyStart >= 0) {
      byte[] step = path[matchedSteps];
      keyMatches =
          keyStart >= base
              && Arrays.equals(bytes, (int) (keyStart - base), at, step, 0, step.length);
      keyStart = -1;
    }
    return at + 1;
  }

  private boolean startsNextValue(long offset) {
    boolean inArray = depth > KNOWN_DEPTH || isArray[(int) depth];
    boolean allowed = last == ':' || (inArray && (last == '[' || last == ','));
    if (column >= 0 && column <= indent && !pastRecords) {
      if (restart < 0 && (last == ':' || !allowed)) {
        restart = offset;
      }
      return !allowed || (restart >= 0 && depth > KNOWN_DEPTH);
    }
    return !allowed && (pastRecords || (depth == 1 && last == ','));
  }

  /** Returns true, and enters no level, if it is the array of records that opens. */
  private boolean open(boolean array) {
    if (keyMatches && last == ':' && depth == matchedSteps + 1 && !bare) {
      boolean lastStep = depth == path.length;
      if (lastStep && array) {
        return true;
      }
      matchedSteps += lastStep || array ? 0 : 1;
    }
    keyMatches = false;
    keyStart = -1;
    if (++depth <= KNOWN_DEPTH) {
      isArray[(int) depth] = array;
    }
    return false;
  }

  /** Closes the innermost level of that kind. False if the bracket is that of the list around. */
  private boolean close(boolean array) {
    long level = depth;
    while (level > 0 && level <= KNOWN_DEPTH && isArray[(int) level] != array) {
      level--;
    }
    if (level == 0) {
      return !(array && inList);
    }
    depth = level - 1;
    matchedSteps = (int) Math.max(0, Math.min(matchedSteps, depth - 1));
    return true;
  }
}
