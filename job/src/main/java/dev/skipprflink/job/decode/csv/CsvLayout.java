package dev.skipprflink.job.decode.csv;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.RecordCursor;
import java.util.List;

/**
 * Rows of delimited cells, without their header.
 *
 * @param names the distinct key of each cell
 * @param header the cells of a line that is the header again and so no record, or none
 * @param titles the cells of lines above the header, which are no records if they come again
 */
public record CsvLayout(
    Dialect dialect,
    List<String> names,
    List<String> header,
    List<List<String>> titles,
    Notation notation)
    implements Layout {
  @Override
  public RecordCursor open(Lines lines, Transform.Reshape reshape) {
    return new CsvCursor(lines, this);
  }

  /**
   * The index just past the last whole record and its line ending, or {@code from} if there is
   * none. Records are the same wherever their input is cut at such an index.
   *
   * @param from the start of a record
   * @param last whether no more input follows
   */
  public int endOfRecords(byte[] bytes, int from, int to, boolean last) {
    if (last) {
      return to;
    }
    Cells cells = new Cells(bytes, dialect, 0);
    int end = from;
    while (true) {
      int quote = Bytes.find(bytes, end, to, '"');
      end = cells.lineStart(end, quote);
      if (quote == to) {
        return end;
      }
      int next = cells.split(end, to);
      if (!cells.isWhole()) {
        return end;
      }
      end = next;
    }
  }

  /** Whether more input could yet close a quote in these records. */
  public boolean endsInOpenQuote(byte[] bytes, int from, int to) {
    Cells cells = new Cells(bytes, dialect, 0);
    cells.split(endOfRecords(bytes, from, to, false), to);
    return cells.awaitsQuote();
  }

  /**
   * Whether the first record is followed by rows, most with a cell for every name. After an open
   * quote, that tells a missing quote from a cell that is still being written.
   */
  public boolean isFollowedByRows(byte[] bytes, int from, int to) {
    Cells cells = new Cells(bytes, dialect, 0);
    int lead = 0;
    for (int at = cells.split(from, to); at < to; ) {
      at = cells.split(at, to);
      if (cells.filled() > 0) {
        lead += cells.count() == names.size() ? 1 : -1;
      }
    }
    return lead > 0 && names.size() > 1;
  }

  /** Whether this one record has fewer cells than the header has names. */
  public boolean isShort(byte[] bytes, int from, int to) {
    int named = names.size();
    while (!header.isEmpty() && named > 1 && header.get(named - 1).isEmpty()) {
      named--;
    }
    Cells cells = new Cells(bytes, dialect, 0);
    cells.split(from, to);
    return cells.count() < named;
  }
}
