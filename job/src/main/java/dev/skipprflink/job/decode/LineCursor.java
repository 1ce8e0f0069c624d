package dev.skipprflink.job.decode;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.json.JsonCursor;
import dev.skipprflink.job.decode.json.LineFlattener;
import dev.skipprflink.job.decode.json.RecordParser;
import dev.skipprflink.job.decode.json.RowScanner;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;

/**
 * Steps through the lines that are not blank, and sets a {@link JsonCursor} at the start of each.
 * Lines too near the end of their array for that cursor are read from a padded copy.
 */
final class LineCursor implements RecordCursor {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Lines lines;
  private final Transform.Reshape reshape;
  private final LineFlattener flattener;
  private JsonCursor json;

  /** Where in the lines the array under the cursor begins. */
  private int base;

  /** The end of the lines that can be read from the array under the cursor. */
  private int limit;

  private int start;
  private int contentStart;
  private boolean onLine;
  private int row = -1;

  LineCursor(Lines lines, Transform.Reshape reshape) {
    this.lines = lines;
    this.reshape = reshape;
    this.flattener = reshape.flatten() ? new LineFlattener() : null;
    byte[] bytes = lines.bytes();
    json = new JsonCursor(bytes);
    limit = Math.max(0, Math.min(lines.length(), bytes.length - JsonCursor.PADDING));
    while (limit > 0 && bytes[limit - 1] != '\n') {
      limit--;
    }
  }

  @Override
  public boolean next() {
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
    row++;
    return true;
  }

  @Override
  public boolean scanInto(TableBuilder table) {
    // After a collision, which key a flattened field has depends on the schema.
    JsonCursor line = reshape.flatten() && table.hasDottedKey() ? null : reshaped();
    return line != null
        && table
            .scanner(
                RowScanner.class, RowScanner.class, any -> new RowScanner(any.root(), any.batch()))
            .scan(line, Lines.MAX_LINE_BYTES);
  }

  @Override
  public String peek(FieldPath field) {
    json.moveTo(contentStart);
    return field.peek(json);
  }

  @Override
  public boolean isFamiliar(Inference inference) {
    JsonCursor line = reshaped();
    return line != null && inference.isFamiliar(line);
  }

  /** A cursor before this line as the schema is to see it, or null. */
  private JsonCursor reshaped() {
    json.moveTo(contentStart);
    return flattener == null ? json : flattener.flatten(json);
  }

  @Override
  public Lines raw() {
    int index = base + start;
    return lines.part(
        index, length(), lines.offset() + (lines.layout() instanceof TypedLayout ? row : index));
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

  @Override
  public int length() {
    int end = json.skipToLineEnd();
    return (json.bytes()[end - 1] == '\r' ? end - 1 : end) - start;
  }

  @Override
  public Value.Fields parse() throws Rejection {
    int end = start + length();
    if (end - contentStart > Lines.MAX_LINE_BYTES) {
      throw BrokenLayout.TOO_LARGE.rejection();
    }
    return RecordParser.parse(json.bytes(), contentStart, end, reshape);
  }
}
