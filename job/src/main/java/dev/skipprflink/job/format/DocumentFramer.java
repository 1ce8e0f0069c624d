package dev.skipprflink.job.format;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.rules.FailureCode;
import java.util.Optional;

/**
 * Frames JSON that is not one record a line: an array, or objects that are pretty-printed or run
 * together. It holds one record at a time, and gives each a line of its own.
 */
final class DocumentFramer implements Framer {
  private static final BrokenLayout UNCLOSED =
      new BrokenLayout(
          FailureCode.UNREADABLE_INPUT,
          "The JSON document ends before it is closed, so records may be missing");

  /** Besides blanks: a BOM, the separator of JSON text sequences, and the end mark of DOS. */
  private static final String FILLER = ",\u00EF\u00BB\u00BF\u001E\u001A";

  private final Window window;
  private final long resume;
  private final ValueScanner document;
  private final ValueScanner element;

  /** The scanner of the value that has begun, or null between values. */
  private ValueScanner scanning;

  private boolean inTopArray;
  private boolean metArray;
  private boolean inRecords;
  private boolean inEnvelope;
  private long column;
  private long offset;
  private LinesBuilder found;

  /** The start of a value that is past the size limit, or null. */
  private Lines overlong;

  DocumentFramer(Window window, Transform.Reshape reshape, long resume) {
    this.window = window;
    this.resume = resume;
    this.offset = window.offset();
    this.document = new ValueScanner(reshape.recordFieldPath(), reshape.singleQuotes());
    this.element = new ValueScanner("", reshape.singleQuotes());
  }

  @Override
  public Optional<Lines> whole() {
    while (scanning != null || beginValue()) {
      if (found != null && !inEnvelope && !found.layout().equals(layout())) {
        break;
      }
      ValueScanner.Stop stop =
          scanning.scan(window.bytes(), window.offset() - window.start(), window.end());
      if (stop == ValueScanner.Stop.MORE) {
        boundMemory();
        break;
      } else if (stop == ValueScanner.Stop.RECORDS) {
        window.skipTo(scanning.position());
        inRecords = true;
        inEnvelope = false;
        overlong = null;
        scanning = null;
      } else if (overlong != null) {
        return endOverlong().or(this::whole);
      } else {
        endValue();
      }
    }
    return takeFound();
  }

  @Override
  public Optional<Lines> rest(Ending ending) {
    boolean hopeless = ending == Ending.QUIET && scanning != null && scanning.isStrayText();
    if (!hopeless && (ending != Ending.FINISHED || !isUnfinished())) {
      return Optional.empty();
    }
    boolean inRecord = scanning != null && !inEnvelope;
    inTopArray = inEnvelope = false;
    if (!inRecord) {
      scanning = null;
      inRecords = false;
      window.skip(window.length());
      offset = window.offset();
      return Optional.of(window.take(0, UNCLOSED));
    }
    scanning.giveUp();
    Optional<Lines> lines = overlong == null ? Optional.empty() : endOverlong();
    if (scanning != null) {
      endValue();
      lines = takeFound();
    }
    inRecords &= window.length() > 0;
    return lines.or(this::whole).or(() -> rest(ending));
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public boolean isUnfinished() {
    return scanning != null || inTopArray || inRecords;
  }

  /** Skips to the next value. False if the bytes run out first. */
  private boolean beginValue() {
    byte[] bytes = window.bytes();
    for (; window.length() > 0; window.skip(1)) {
      byte next = bytes[window.start()];
      if (Bytes.isBlank(next)) {
        column = Bytes.isLineEnd(next) ? 0 : column < 0 ? -1 : column + 1;
        continue;
      }
      if (next == ']' && inRecords) {
        inRecords = false;
        inEnvelope = true;
        scanning = document;
        document.resumeAfterRecords(window.offset() + 1);
        return true;
      }
      if (!inRecords && (next == ']' || (next == '[' && !inTopArray))) {
        inTopArray = next == '[';
        metArray = true;
      } else if (FILLER.indexOf(next & 0xFF) < 0) {
        scanning = inRecords ? element : document;
        scanning.begin(window.offset(), next, column, inRecords || metArray);
        return true;
      }
      column = next < 0 ? column : -1;
    }
    return false;
  }

  private void endValue() {
    long end = scanning.position();
    if (!inEnvelope && end > resume) {
      if (found == null) {
        int capacity = Math.min(window.length(), Window.CHUNK_BYTES) + 1;
        found = new LinesBuilder(window.payload(), window.offset(), layout(), capacity);
      }
      found.mark(window.offset());
      addAsLine(window.start() + (int) (end - window.offset()));
      offset = end;
    }
    window.skipTo(end);
    column = scanning.nextIndent();
    scanning = null;
    inEnvelope = false;
  }

  private void addAsLine(int to) {
    byte[] bytes = window.bytes();
    for (int from = window.start(); from < to; ) {
      int end = scanning.isMultiline() ? Bytes.nextLineEnd(bytes, from, to) : to;
      found.add(bytes, from, end);
      from = Bytes.nextNonBlank(bytes, end, to);
      // A blank in a string would pass for part of it, where a CR keeps the record invalid.
      found.add(from == to ? '\n' : scanning.hasLineEndInString() ? '\r' : ' ');
    }
  }

  private void boundMemory() {
    if (overlong == null && !inEnvelope && window.length() > Lines.MAX_LINE_BYTES) {
      overlong = window.take(LineFramer.KEPT_BYTES, BrokenLayout.TOO_LARGE);
    }
    if (overlong != null || inEnvelope) {
      scanning.forgetRestart();
      window.skip(Math.max(0, window.length() - LineFramer.KEPT_BYTES)); // A key may be cut.
    }
  }

  private Optional<Lines> endOverlong() {
    Optional<Lines> start = Optional.of(overlong).filter(any -> scanning.position() > resume);
    window.skipTo(scanning.position());
    offset = window.offset();
    column = scanning.nextIndent();
    overlong = null;
    scanning = null;
    return start;
  }

  private Layout layout() {
    return inRecords ? JsonLayout.UNWRAPPED : JsonLayout.LINES;
  }

  private Optional<Lines> takeFound() {
    Optional<Lines> lines = Optional.ofNullable(found).map(LinesBuilder::build);
    found = null;
    return lines;
  }
}
