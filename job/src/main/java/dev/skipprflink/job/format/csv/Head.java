package dev.skipprflink.job.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.csv.Bytes;
import dev.skipprflink.job.decode.csv.Cells;
import dev.skipprflink.job.decode.csv.Dialect;
import dev.skipprflink.job.decode.rules.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a file, from some line on.
 *
 * @param whole whether no more input follows
 * @param start where line number {@code line} starts
 */
@SuppressWarnings("ArrayRecordComponent") // Only read, and never compared.
public record Head(
    byte[] bytes, int length, boolean whole, boolean crEndsLines, int start, int line) {
  private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\\w\"\r\n.+-])\"?[,;\t]*");

  public static Head of(byte[] bytes, int length, boolean whole) {
    int start = Bytes.afterBom(bytes, 0, length);
    return new Head(bytes, length, whole, crEndsLines(bytes, length, whole), start, 1);
  }

  /** Whether the first line ends in a CR alone. With no LF at all, a stray quote hides no CR. */
  private static boolean crEndsLines(byte[] bytes, int length, boolean whole) {
    boolean quoted = false;
    boolean any = false;
    for (int at = 0; at < length; at++) {
      if (bytes[at] == '\n' && (!quoted || any)) {
        return false;
      }
      quoted ^= bytes[at] == '"';
      if (bytes[at] == '\r'
          && (at + 1 < length ? bytes[at + 1] != '\n' && bytes[at + 1] != '\r' : whole)) {
        if (!quoted) {
          return true;
        }
        any = true;
      }
    }
    return any;
  }

  /** The delimiter that Excel's {@code sep=;} names, if that is the first line. */
  public Optional<Character> declaredDelimiter() {
    Matcher line =
        SEP_LINE.matcher(
            new String(bytes, start, lineEnd(start) - start, ISO_8859_1).replace("\r", ""));
    return line.matches() && line.group(1).charAt(0) < 0x80
        ? Optional.of(line.group(1).charAt(0))
        : Optional.empty();
  }

  public Head fromLine(int wanted) {
    int at = start;
    for (int current = line; current < wanted && at < length; current++) {
      at = Math.min(length, lineEnd(at) + 1);
    }
    return new Head(bytes, length, whole, crEndsLines, at, wanted);
  }

  public boolean contains(char character) {
    return Bytes.find(bytes, start, length, character) < length;
  }

  /** The first rows, leaving out one that may go on past the head. */
  public List<Row> rows(char delimiter, int most) {
    Cells cells =
        new Cells(bytes, new Dialect(delimiter, crEndsLines, true), Limits.MAX_COLUMNS + 1);
    List<Row> rows = new ArrayList<>();
    int current = line;
    boolean afterBlank = false;
    for (int at = start; at < length && rows.size() < most; ) {
      int next = cells.split(at, length);
      next += next < length && bytes[next - 1] == '\r' && bytes[next] == '\n' ? 1 : 0;
      if (!whole && next == length && !cells.isWhole()) {
        break;
      }
      if (cells.filled() > 0) {
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < Math.min(cells.count(), Limits.MAX_COLUMNS + 1); i++) {
          texts.add(cells.text(i).strip());
        }
        boolean padded = isPadded(at, cells, delimiter);
        rows.add(
            new Row(
                current, at, next, texts, padded, cells.isLoose(), cells.isUnclosed(), afterBlank));
      }
      afterBlank = cells.filled() == 0;
      for (; at < next; at++) {
        current += endsLine(at) ? 1 : 0;
      }
    }
    return rows;
  }

  /** Whether nothing but blank rows follows this one in the file. */
  public boolean endsWith(Row row) {
    return whole && new String(bytes, row.next(), length - row.next(), UTF_8).matches("[\\s,;|]*+");
  }

  /** Whether the row is valid UTF-8 without a NUL. */
  public boolean isText(Row row) {
    return Bytes.find(bytes, row.start(), row.next(), '\0') == row.next()
        && Bytes.isUtf8(bytes, row.start(), row.next());
  }

  private boolean isPadded(int from, Cells cells, char delimiter) {
    int padded = 0;
    for (int at = from + 1; at < cells.end() - 1; at++) {
      padded += bytes[at] == delimiter && (bytes[at + 1] == ' ' || bytes[at - 1] == ' ') ? 1 : 0;
    }
    return padded > 0 && padded >= cells.filled() - 1;
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < length && !endsLine(at)) {
      at++;
    }
    return at;
  }

  private boolean endsLine(int at) {
    return bytes[at] == '\n'
        || (crEndsLines && bytes[at] == '\r' && (at + 1 == length || bytes[at + 1] != '\n'));
  }
}
