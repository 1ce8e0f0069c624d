package dev.skipprflink.job.decode.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.Lines;
import java.util.Arrays;

/**
 * The cells of the record that was last split. This alone decides where a record ends.
 *
 * <p>A quote opens a cell only at its start. If other text follows the closing quote, the cell is
 * <em>loose</em>: its quotes are text. If it has passed a line break by then, or never closes, it
 * is <em>unclosed</em>, and its record ends at that line break, which saves the rows after it.
 */
public final class Cells {
  /** Half the limit of a record, so that a reader never holds a whole limit's worth undecided. */
  private static final int MAX_MULTILINE_BYTES = Lines.MAX_LINE_BYTES / 2;

  private static final byte DOS_END_OF_FILE = 0x1A;

  private final byte[] bytes;
  private final char delimiter;
  private final char otherLineEnd;
  private final boolean padded;
  private final int limit;
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private boolean[] escaped = new boolean[0];
  private boolean hasEscapes;
  private int count;
  private int filled;
  private int end;
  private boolean terminated;
  private boolean loose;
  private boolean unclosed;
  private boolean awaitsQuote;

  /** Only the first {@code limit} cells of a record can be read; the rest are just counted. */
  public Cells(byte[] bytes, Dialect dialect, int limit) {
    this.bytes = bytes;
    this.delimiter = dialect.delimiter();
    this.otherLineEnd = dialect.otherLineEnd();
    this.padded = dialect.padded();
    this.limit = limit;
  }

  /** Splits the record that starts at {@code from}, and returns where the next one starts. */
  public int split(int from, int to) {
    count = 0;
    filled = 0;
    loose = false;
    unclosed = false;
    awaitsQuote = false;
    int at = cell(Bytes.afterBom(bytes, from, to), to);
    while (at < to && bytes[at] == delimiter) {
      at = cell(at + 1, to);
    }
    end = beforeCrs(from, at);
    terminated = at < to;
    if (end == from + 1 && bytes[from] == DOS_END_OF_FILE) {
      filled = 0;
    }
    return terminated ? at + 1 : to;
  }

  /** Takes one cell, and returns the place of the delimiter or line ending after it. */
  private int cell(int from, int to) {
    int first = afterSpaces(from, to);
    return first < to && bytes[first] == '"' ? quoted(first, to) : plain(from, first, first, to);
  }

  private int plain(int from, int first, int searchFrom, int to) {
    int stop = Bytes.findLfOr(bytes, searchFrom, to, delimiter, otherLineEnd);
    int last = stop < to && bytes[stop] == delimiter ? stop : beforeCrs(first, stop);
    if (padded || first == last) {
      add(first, beforeSpaces(first, last), false);
    } else {
      add(from, last, false);
    }
    return stop;
  }

  private int quoted(int open, int to) {
    int close = closingQuote(open + 1, to);
    int after = Math.min(close + 1, to);
    while (after < to
        && (isSpace(bytes[after]) || (bytes[after] == '\r' && otherLineEnd != '\r'))) {
      after++;
    }
    boolean closes = close < to && (after == to || bytes[after] == delimiter || endsLine(after));
    boolean tooLong = close - open > MAX_MULTILINE_BYTES;
    if (!closes || tooLong) {
      int lineEnd = Bytes.findLfOr(bytes, open, close, otherLineEnd, otherLineEnd);
      if (lineEnd < close || close == to) {
        unclosed = true;
        awaitsQuote = close == to && (!tooLong || lineEnd == to);
        add(open, lineEnd, false);
        return lineEnd;
      }
    }
    if (!closes) {
      loose = true;
      return plain(open, open, close, to);
    }
    add(open + 1, close, hasEscapes);
    return after;
  }

  private int closingQuote(int from, int to) {
    hasEscapes = false;
    int quote = Bytes.find(bytes, from, to, '"');
    while (quote + 1 < to && bytes[quote + 1] == '"') {
      hasEscapes = true;
      quote = Bytes.find(bytes, quote + 2, to, '"');
    }
    return quote;
  }

  private void add(int start, int stop, boolean escapes) {
    if (count < limit) {
      if (count == starts.length) {
        starts = Arrays.copyOf(starts, 2 * count + 16);
        ends = Arrays.copyOf(ends, starts.length);
        escaped = Arrays.copyOf(escaped, starts.length);
      }
      starts[count] = start;
      ends[count] = stop;
      escaped[count] = escapes;
    }
    count++;
    filled = start < stop ? count : filled;
  }

  /** The start of the line that {@code at} is on, looking no further back than {@code from}. */
  int lineStart(int from, int at) {
    int start = at;
    while (start > from && !endsLine(start - 1)) {
      start--;
    }
    return start;
  }

  private boolean endsLine(int at) {
    return bytes[at] == '\n' || bytes[at] == otherLineEnd;
  }

  private boolean isSpace(byte character) {
    return (character == ' ' || character == '\t') && character != delimiter;
  }

  int afterSpaces(int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  int beforeSpaces(int from, int to) {
    int at = to;
    while (at > from && isSpace(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  private int beforeCrs(int from, int to) {
    int at = to;
    while (at > from && bytes[at - 1] == '\r') {
      at--;
    }
    return at;
  }

  public int count() {
    return count;
  }

  /** How many cells there are up to the last that is not empty. */
  public int filled() {
    return filled;
  }

  /** Where the record ends, before its line ending. */
  public int end() {
    return end;
  }

  /** Whether no further input could change the record. */
  public boolean isWhole() {
    return terminated && !awaitsQuote;
  }

  public boolean isLoose() {
    return loose;
  }

  public boolean isUnclosed() {
    return unclosed;
  }

  boolean awaitsQuote() {
    return awaitsQuote;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  /** Whether the cell's bytes have doubled quotes. */
  boolean isEscaped(int cell) {
    return escaped[cell];
  }

  public String text(int cell) {
    String text = new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
    return escaped[cell] ? text.replace("\"\"", "\"") : text;
  }
}
