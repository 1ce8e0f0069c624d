package dev.skipprflink.job.decode.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.FieldPath;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RecordCursor;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Steps through the rows that are neither blank nor the header or a title again. */
final class CsvCursor implements RecordCursor {
  private final Lines lines;
  private final CsvLayout layout;
  private final Cells cells;
  private final CellReader reader;
  private final int width;
  private final Map<FieldPath, Integer> places = new HashMap<>();

  /** The lines that are no records, and the first byte of each, or zero, to rule most rows out. */
  private final List<List<String>> skipped = new ArrayList<>();

  private final byte[] initials;

  private int start;
  private int next;

  CsvCursor(Lines lines, CsvLayout layout) {
    this.lines = lines;
    this.layout = layout;
    this.width = layout.names().size();
    this.cells = new Cells(lines.bytes(), layout.dialect(), width);
    this.reader = new CellReader(lines, cells, layout.notation());
    skipped.addAll(layout.titles());
    if (!layout.header().isEmpty()) {
      skipped.add(layout.header());
    }
    this.initials = new byte[skipped.size()];
    for (int i = 0; i < initials.length; i++) {
      initials[i] = (skipped.get(i).get(0) + '\0').getBytes(UTF_8)[0];
    }
  }

  @Override
  public boolean next() {
    do {
      if (next >= lines.length()) {
        return false;
      }
      start = next;
      next = cells.split(start, lines.length());
    } while (cells.filled() == 0 || isSkipped());
    return true;
  }

  private boolean isSkipped() {
    int first = cells.afterSpaces(cells.start(0), cells.end(0));
    byte initial = first == cells.end(0) ? 0 : lines.bytes()[first];
    for (int i = 0; i < initials.length; i++) {
      if (initials[i] == initial && hasCells(skipped.get(i))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasCells(List<String> texts) {
    if (cells.filled() > Math.min(width, texts.size())) {
      return false;
    }
    for (int i = 0; i < texts.size(); i++) {
      if (!texts.get(i).equals(i < cells.filled() ? cells.text(i).strip() : "")) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int length() {
    return cells.end() - start;
  }

  @Override
  public Lines raw() {
    return lines.part(start, length(), lines.offset() + start);
  }

  @Override
  public Value.Fields parse() throws Rejection {
    Rejection flaw = flaw();
    if (flaw != null) {
      throw flaw;
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    for (int i = 0; i < width; i++) {

      fields.put(layout.names().get(i), reader.select(i) ? reader.value() : new Value.Null());
    }
    return new Value.Fields(fields);
  }

  @Override
  public boolean scanInto(TableBuilder table) {
    return flaw() == null
        && table
            .scanner(layout.names(), CellScanner.class, any -> new CellScanner(layout.names(), any))
            .scan(reader, length());
  }

  @Override
  public String peek(FieldPath field) {
    int place = places.computeIfAbsent(field, any -> layout.names().indexOf(field.dotted()));
    return place >= 0 && reader.select(place) ? cells.text(place) : "";
  }

  @Override
  public boolean isFamiliar(Inference inference) {
    return inference.isFamiliar(layout.names(), reader);
  }

  /** Why the record is no row whatever the schema, or null. */
  private Rejection flaw() {
    if (length() > Lines.MAX_LINE_BYTES) {
      return BrokenLayout.TOO_LARGE.rejection();
    }
    if (!Bytes.isUtf8(lines.bytes(), start, cells.end())) {
      return new Rejection(
          FailureCode.INVALID_UNICODE,
          "The row is not valid UTF-8. If the file has another character set, name it in the"
              + " source's 'encoding'");
    }
    // With cells missing, a loose quote has most likely swallowed their delimiters.
    if (cells.isUnclosed() || (cells.isLoose() && cells.count() < width)) {
      return new Rejection(
          FailureCode.INVALID_CSV,
          "A quoted cell is not closed. End it with a quote, and double each quote inside it");
    }
    if (cells.filled() > width) {
      return new Rejection(
          FailureCode.INVALID_CSV,
          "The row has "
              + cells.filled()
              + " cells, but the file has columns for "
              + width
              + ". Put quotes around a cell that holds the delimiter");
    }
    return null;
  }
}
