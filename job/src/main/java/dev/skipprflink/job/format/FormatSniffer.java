package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The first bytes of some text, and what they say of its format.
 *
 * @param whole whether the text ends here
 * @param enough whether it is time to decide; until then, a guess that more bytes could change is
 *     {@link Format.Unfinished}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FormatSniffer(byte[] bytes, boolean whole, boolean enough) {
  static final int HEAD_BYTES = 256 << 10;

  private static final int BINARY_TEST_BYTES = 4096;
  private static final Set<String> LINES_NAMES = Set.of("jsonl", "ndjson", "jsonlines", "ldjson");
  private static final Set<String> JSON_NAMES = Set.of("json", "geojson");
  private static final Set<String> CSV_NAMES = Set.of("csv", "tsv", "tab", "psv");
  private static final Set<String> SHEET_NAMES = Set.of("xlsx", "xls", "xlsm", "ods", "numbers");
  private static final Pattern MARKUP = Pattern.compile("(?i)<(!doctype |html[ >]|\\?xml )");
  private static final Set<String> PROSE_NAMES =
      Set.of(
          "md",
          "markdown",
          "rst",
          "html",
          "htm",
          "xml",
          "svg",
          "pdf",
          "rtf",
          "yml",
          "yaml",
          "toml",
          "ini",
          "py",
          "sh",
          "sql",
          "js",
          "css",
          "java",
          "ipynb",
          "readme",
          "license");

  /** The name, which may be empty, is that of the unpacked text. */
  Format format(String name, ReadOptions options, SingleByteText text) throws IOException {
    int first = first();
    if (first == bytes.length) {
      return whole ? new Format.Empty() : enough ? new Format.JsonLines() : new Format.Unfinished();
    }
    if (bytes.length < 4 && bytes[first] < ' ') {
      return new Format.Unfinished(); // It may become the mark of an archive or a character set.
    }
    String extension =
        name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('/')) + 1)
            .toLowerCase(Locale.ROOT);
    String declared = options.format();
    boolean opens = opensJson(first);
    if (isBinary() && (objectLines() == 0 || !(opens || isJsonName(extension) || name.isEmpty()))) {
      return new Format.Refused(
          "It is not text, nor a gzip, zstd or Parquet file."
              + (SHEET_NAMES.contains(extension) ? " Save the sheet as CSV." : ""));
    }
    if (MARKUP
        .matcher(new String(bytes, first, Math.min(bytes.length - first, 16), UTF_8))
        .lookingAt()) {
      return new Format.Refused("It is HTML or XML, not JSON, CSV or Parquet.");
    }
    if (declared.startsWith("json") && !opens && CSV_NAMES.contains(extension)) {
      return new Format.Refused(
          "It is named as CSV, but the source's 'format' is " + declared + ".");
    }
    if (declared.endsWith("sv")
        || (declared.isEmpty() && !opens && CSV_NAMES.contains(extension))) {
      return csv(name, options, text, true);
    }
    if (declared.isEmpty() && PROSE_NAMES.contains(extension)) {
      return new Format.Refused("It is not JSON, CSV or Parquet.");
    }
    if (opens || !declared.isEmpty() || isJsonName(extension)) {
      return json(
          firstJsonLine(first),
          LINES_NAMES.contains(extension) || declared.equals("jsonl"),
          options);
    }
    // Prose may quote some JSON, but a stream that has any is meant to be read.
    if (objectLines() > 0 && (name.isEmpty() || 2 * objectLines() >= lineCount())) {
      return json(firstJsonLine(first), true, options);
    }
    return csv(name, options, text, !options.delimiter().isEmpty());
  }

  private Format json(int first, boolean namedLines, ReadOptions options) {
    int lineEnd = Bytes.nextLineEnd(bytes, first, bytes.length);
    int next = Bytes.nextNonBlank(bytes, lineEnd, bytes.length);
    boolean hasLf = Bytes.next('\n', bytes, first, bytes.length) < bytes.length;
    if (!hasLf && next < bytes.length) {
      return new Format.JsonDocuments(); // Its lines end in CR.
    }
    boolean path = !options.reshape().recordFieldPath().isEmpty();
    if (options.format().equals("jsonl") && (hasLf || !path)) {
      return new Format.JsonLines();
    }
    if (bytes[first] == '[' && opensJson(first)) {
      return new Format.JsonDocuments();
    }
    if (bytes[first] != '{') {
      boolean lines = objectLines() > 0 || (namedLines && bytes[first] != '[');
      return lines ? new Format.JsonLines() : decided(new Format.JsonDocuments());
    }
    ValueScanner scanner = new ValueScanner("", options.reshape().singleQuotes());
    scanner.begin(first, bytes[first], -1, false);
    if (scanner.scan(bytes, 0, lineEnd) == ValueScanner.Stop.END) {
      int after = Bytes.nextNonBlank(bytes, (int) scanner.position(), lineEnd);
      if (after < lineEnd && (bytes[after] == '{' || bytes[after] == ',')) {
        return new Format.JsonDocuments();
      }
      return hasLf ? new Format.JsonLines() : decided(new Format.JsonLines());
    }
    if (!hasLf) {
      return decided(namedLines && !path ? new Format.JsonLines() : new Format.JsonDocuments());
    }
    // The first line is broken, or the first of many.
    byte last = bytes[lastNonBlank(first, lineEnd)];
    if (last == '[' || (next < bytes.length && "\"'}".indexOf(bytes[next]) >= 0)) {
      return new Format.JsonDocuments();
    }
    if (objectLines() > 0) {
      return new Format.JsonLines();
    }
    return decided(namedLines && last != '{' ? new Format.JsonLines() : new Format.JsonDocuments());
  }

  private Format csv(String name, ReadOptions options, SingleByteText text, boolean expected)
      throws IOException {
    if (!enough && lineCount() < Math.max(2, options.headerRow() + 1)) {
      return new Format.Unfinished();
    }
    int length = bytes.length;
    while (!whole && length > 0 && bytes[length - 1] < 0) {
      length--; // The last character may be cut.
    }
    Lines head = text.toUtf8(new Lines("", "", 0, bytes, length, JsonLayout.LINES));
    if (!expected && !CsvSniffer.looksLikeCsv(head.bytes(), head.length())) {
      return decided(new Format.Refused("It is not JSON, CSV or Parquet."));
    }
    var sniffed = CsvSniffer.sniff(head.bytes(), head.length(), whole, name, options);
    if (sniffed instanceof CsvSniffer.Found found) {
      int dataStart =
          found.dataStart() == head.length() ? length : (int) head.offsetOf(found.dataStart());
      return new Format.Csv(found.layout(), dataStart, found.notes());
    }
    return decided(new Format.Refused(((CsvSniffer.Refused) sniffed).reason()));
  }

  private Format decided(Format format) {
    return enough ? format : new Format.Unfinished();
  }

  private static boolean isJsonName(String extension) {
    return JSON_NAMES.contains(extension) || LINES_NAMES.contains(extension);
  }

  /** The index of the first byte that is neither blank nor part of a BOM. */
  private int first() {
    boolean bom =
        bytes.length >= 3
            && bytes[0] == (byte) 0xEF
            && bytes[1] == (byte) 0xBB
            && bytes[2] == (byte) 0xBF;
    return Bytes.nextNonBlank(bytes, bom ? 3 : 0, bytes.length);
  }

  /** Comments or broken lines above it say nothing of the layout. */
  private int firstJsonLine(int first) {
    for (int at = first; at < bytes.length; at = Bytes.nextLineEnd(bytes, at, bytes.length) + 1) {
      if (bytes[at] == '{' || opensJson(at)) {
        return at;
      }
    }
    return first;
  }

  /** A log line or a CSV header may start with a bracket too. */
  private boolean opensJson(int first) {
    if (bytes[first] != '[' && bytes[first] != '{') {
      return false;
    }
    int second = Bytes.nextNonBlank(bytes, first + 1, bytes.length);
    if (bytes[first] == '[') {
      return second == bytes.length || bytes[second] == '{' || bytes[second] == ']';
    }
    return second == bytes.length || "\"'{}".indexOf(bytes[second]) >= 0;
  }

  /** A stray NUL is the fault of its line alone. */
  private boolean isBinary() {
    int length = Math.min(bytes.length, BINARY_TEST_BYTES);
    int controls = 0;
    for (int i = 0; i < length; i++) {
      controls += bytes[i] >= 0 && bytes[i] < 0x1A && !Bytes.isBlank(bytes[i]) ? 1 : 0;
    }
    return controls > 1 && controls > length / 25;
  }

  private int lineCount() {
    return countLines(false);
  }

  /** How many lines look like one whole object. */
  private int objectLines() {
    return countLines(true);
  }

  private int countLines(boolean objectsOnly) {
    int count = 0;
    for (int from = 0; from < bytes.length; ) {
      int end = Bytes.nextLineEnd(bytes, from, bytes.length);
      if (end > from && (end < bytes.length || whole)) {
        count +=
            !objectsOnly || (bytes[from] == '{' && bytes[lastNonBlank(from, end)] == '}') ? 1 : 0;
      }
      from = end + 1;
    }
    return count;
  }

  private int lastNonBlank(int from, int to) {
    int at = to - 1;
    while (at > from && Bytes.isBlank(bytes[at])) {
      at--;
    }
    return at;
  }
}
