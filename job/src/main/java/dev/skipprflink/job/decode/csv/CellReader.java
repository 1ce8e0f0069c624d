package dev.skipprflink.job.decode.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.DatePattern;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.build.TextBuilder;
import dev.skipprflink.job.decode.infer.FlatRecord;
import dev.skipprflink.job.decode.json.Numeral;
import dev.skipprflink.job.decode.rules.TimeParser;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.ColumnType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the cells of one record mean. {@link #value} and the scanners ask the same questions of the
 * cell that was last selected, so they cannot disagree on what it is.
 */
public final class CellReader implements FlatRecord {
  private static final Map<String, DatePattern> PATTERNS = new ConcurrentHashMap<>();
  private static final byte[][] TRUE = utf8(List.of("true", "TRUE", "True"));
  private static final byte[][] FALSE = utf8(List.of("false", "FALSE", "False"));

  private final byte[] bytes;
  private final int length;
  private final Cells cells;
  private final byte[][] nullTexts;
  private final NumberReader numbers;
  private final TimeParser time = new TimeParser();
  private final DatePattern pattern;
  private final boolean datesLookLikeNumbers;
  private final BitSet plainNumbers = new BitSet();
  private byte[] unescaped = new byte[0];
  private int cell;

  /** The cell without the spaces around it. */
  private int start;

  private int end;

  CellReader(Lines lines, Cells cells, Notation notation) {
    this.bytes = lines.bytes();
    this.length = lines.length();
    this.cells = cells;
    this.nullTexts =
        utf8(notation.nullTexts().stream().map(text -> text.replace("\"", "\"\"")).toList());
    this.numbers = new NumberReader(notation.decimalMark(), notation.grouped());
    this.pattern = notation.datePattern().isEmpty() ? null : pattern(notation.datePattern());
    this.datesLookLikeNumbers = pattern != null && numbers.reads(pattern.example());
    notation.plainNumbers().forEach(plainNumbers::set);
  }

  /** The pattern, compiled once for all files. */
  public static DatePattern pattern(String pattern) {
    return PATTERNS.computeIfAbsent(pattern, DatePattern::new);
  }

  /** How many cells there are up to the last that is not empty. */
  int filled() {
    return cells.filled();
  }

  @Override
  public boolean select(int index) {
    if (index >= cells.filled()) {
      return false;
    }
    cell = index;
    start = cells.start(index);
    end = cells.end(index);
    if (start == end) {
      return false;
    }
    if (bytes[start] <= ' ' || bytes[end - 1] <= ' ') {
      start = cells.afterSpaces(start, end);
      end = cells.beforeSpaces(start, end);
    }
    return !isAnyOf(nullTexts);
  }

  Value value() {
    String text = cells.text(cell);
    Numeral number = number();
    if (number != null) {
      return new Value.Untyped(text, new Value.Numeric(number.literal()));
    }
    if (isTrue() || isFalse()) {
      return new Value.Untyped(text, new Value.Bool(isTrue()));
    }
    String meant =
        time() == ColumnType.Kind.STRING ? text : isoByPattern().orElseGet(this::trimmed);
    return new Value.Untyped(text, new Value.Text(meant));
  }

  @Override
  public boolean isTrue() {
    return isAnyOf(TRUE);
  }

  @Override
  public boolean isFalse() {
    return isAnyOf(FALSE);
  }

  @Override
  public Numeral number() {
    return start == end || (datesLookLikeNumbers && isoByPattern().isPresent())
        ? null
        : numbers.read(bytes, start, end, length);
  }

  @Override
  public ColumnType.Kind time() {
    if (pattern != null) {
      Optional<String> iso = isoByPattern();
      if (iso.isPresent() && number() == null) {
        return time.parse(iso.get());
      }
    }
    return time.parse(bytes, start, end);
  }

  /** The value of what {@link #time} last found. */
  long timeBits() {
    return time.value();
  }

  /** Sets the text as it was written. */
  void copyTo(TextBuilder builder, int row) {
    int from = cells.start(cell);
    int to = cells.end(cell);
    if (!cells.isEscaped(cell)) {
      builder.set(row, bytes, from, to);
      return;
    }
    if (unescaped.length < to - from) {
      unescaped = new byte[2 * (to - from)];
    }
    int size = 0;
    for (int at = from; at < to; at += bytes[at] == '"' ? 2 : 1) {
      unescaped[size++] = bytes[at];
    }
    builder.set(row, unescaped, 0, size);
  }

  private Optional<String> isoByPattern() {
    return pattern == null || plainNumbers.get(cell) ? Optional.empty() : pattern.toIso(trimmed());
  }

  private String trimmed() {
    return new String(bytes, start, end - start, UTF_8);
  }

  private boolean isAnyOf(byte[][] texts) {
    for (byte[] text : texts) {
      if (text.length == end - start && Arrays.equals(text, 0, text.length, bytes, start, end)) {
        return true;
      }
    }
    return false;
  }

  private static byte[][] utf8(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }
}
