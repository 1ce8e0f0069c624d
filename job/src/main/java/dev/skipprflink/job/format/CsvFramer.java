package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.csv.CsvLayout;
import dev.skipprflink.job.decode.rules.FailureCode;
import java.util.Optional;

/** Frames CSV records, which may hold newlines inside quotes. */
final class CsvFramer extends LineFramer {
  private static final BrokenLayout GREW =
      new BrokenLayout(
          FailureCode.INVALID_CSV,
          "This line grew after it had been read as the last one, so the row or deadletter made"
              + " from it then lacks its end. This is the whole line: add it to the source again if the row is wrong");

  private final CsvLayout layout;
  private final long dataStart;
  private final long resume;

  /** How many bytes the window held when it was last found to have no whole record. */
  private int searched;

  CsvFramer(Window window, CsvLayout layout, long dataStart, long resume) {
    super(window, layout);
    this.layout = layout;
    this.dataStart = dataStart;
    this.resume = resume;
  }

  @Override
  Optional<Lines> wholeLines() {
    window.skipTo(dataStart);
    if (!isWorthSearching()) {
      return Optional.empty();
    }
    if (window.offset() < resume) {
      int limit = window.start() + (int) Math.min(window.length(), resume - window.offset());
      window.skip(endOfRecords(limit) - window.start());
    }
    Optional<Lines> lines =
        window.offset() < resume ? acrossResume() : takeUpTo(endOfRecords(window.end()));
    searched = lines.isEmpty() ? window.length() : 0;
    return lines;
  }

  @Override
  boolean isComplete(Ending ending) {
    byte[] bytes = window.bytes();
    return ending == Ending.QUIET
        && (layout.endsInOpenQuote(bytes, window.start(), window.end())
            ? layout.isFollowedByRows(bytes, window.start(), window.end())
            : !layout.isShort(bytes, window.start(), window.end()));
  }

  @Override
  int afterLine() {
    int at = Bytes.nextLineEnd(window.bytes(), window.start(), window.end());
    return at < window.end() ? at + 1 : -1;
  }

  /** Each search starts at the record's start, so a long one is not searched after every read. */
  private boolean isWorthSearching() {
    return searched < Window.CHUNK_BYTES
        || window.hasEnded()
        || window.length() > Math.min(searched + searched / 4, Lines.MAX_LINE_BYTES)
        || Bytes.isLineEnd(window.bytes()[window.end() - 1]);
  }

  /** Deals with a record that was read before its end was there. The rest of it is no row. */
  private Optional<Lines> acrossResume() {
    if (resume - window.offset() > window.length()) {
      return Optional.empty();
    }
    byte[] bytes = window.bytes();
    int read = window.start() + (int) (resume - window.offset());
    int end = Bytes.nextLineEnd(bytes, read, window.end());
    while (end < window.end() && layout.endsInOpenQuote(bytes, window.start(), end)) {
      end = Bytes.nextLineEnd(bytes, end + 1, window.end());
    }
    if (end == window.end() && !window.hasEnded()) {
      return Optional.empty();
    }
    if (end == read) {
      window.skipTo(resume);
      return takeUpTo(endOfRecords(window.end()));
    }
    Lines line = window.take(end - window.start(), GREW);
    return Optional.of(line.part(0, line.length(), resume));
  }

  private int endOfRecords(int to) {
    return layout.endOfRecords(window.bytes(), window.start(), to, false);
  }
}
