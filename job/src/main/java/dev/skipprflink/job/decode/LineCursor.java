package dev.skipprflink.job.decode;

import dev.skipprflink.job.decode.json.JsonCursor;
import dev.skipprflink.job.decode.json.RecordParser;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;

/**
 * Steps through the lines that are not blank, and sets a {@link JsonCursor} at the start of each.
 * Lines too near the end of their array for that cursor are read from a padded copy.
 */
final class LineCursor {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Lines lines;
  private JsonCursor json;

  /** Where in the lines the array under the cursor begins. */
  private int base;

  /** The end of the lines that can be read from the array under the cursor. */
  private int limit;

  private int start;
  private int contentStart;
  private boolean onLine;

  /** Starts before the line that begins at {@code from}. */
  LineCursor(Lines lines, int from) {
    this.lines = lines;
    byte[] bytes = lines.bytes();
    json = new JsonCursor(bytes);
    start = from;
    limit = Math.max(from, Math.min(lines.length(), bytes.length - JsonCursor.PADDING));
    while (limit > from && bytes[limit - 1] != '\n') {
      limit--;
    }
  }

  boolean next() {
    do {
      if (onLine) {
        start = json.skipToLineEnd() + 1;
      }
      if (base + start >= lines.length()) {
        return false;
      }
      if (start == limit) {
        copyRest();
      }
      onLine = true;
      contentStart = hasBom() ? start + BOM.length : start;
      json.moveTo(contentStart);
    } while (json.peek() == '\n');
    rewind();
    return true;
  }

  /** Puts the JSON cursor back at the start of this line. */
  void rewind() {
    json.moveTo(contentStart);
  }

  private void copyRest() {
    int length = lines.length() - start;
    byte[] rest = new byte[length + 1 + JsonCursor.PADDING];
    System.arraycopy(lines.bytes(), start, rest, 0, length);
    rest[length] = '\n';
    json = new JsonCursor(rest);
    base = start;
    start = 0;
    limit = length + 1;
  }

  private boolean hasBom() {
    byte[] bytes = json.bytes();
    return bytes[start] == BOM[0] && bytes[start + 1] == BOM[1] && bytes[start + 2] == BOM[2];
  }

  JsonCursor json() {
    return json;
  }

  /** Where this line begins in the bytes of the lines. */
  int index() {
    return base + start;
  }

  /** The length of this line without its ending. */
  int length() {
    int end = json.skipToLineEnd();
    return (json.bytes()[end - 1] == '\r' ? end - 1 : end) - start;
  }

  /** Parses this line, wherever in it the JSON cursor has got to. */
  Value.Fields parse() throws Rejection {
    int end = start + length();
    if (end - contentStart > Lines.MAX_LINE_BYTES) {
      throw tooLarge();
    }
    return RecordParser.parse(json.bytes(), contentStart, end);
  }

  static Rejection tooLarge() {
    return new Rejection(
        FailureCode.RECORD_TOO_LARGE,
        "The record is past the limit of " + (Lines.MAX_LINE_BYTES >> 20) + " MiB");
  }
}
