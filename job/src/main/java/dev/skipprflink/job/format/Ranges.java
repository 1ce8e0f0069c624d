package dev.skipprflink.job.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads parts of a plain file of JSON Lines or CSV, so that subtasks can share it. */
public final class Ranges {
  /** Opens a run of the file's bytes. */
  public interface Source {
    InputStream open(long from, long to);
  }

  private final Source file;
  private final long size;
  private final Format format;
  private final ReadOptions options;

  public Ranges(Source file, long size, Format format, ReadOptions options) {
    this.file = file;
    this.size = size;
    this.format = format;
    this.options = options;
  }

  /**
   * The records from the payload's offset, where one starts, up to {@code to}. Those before {@code
   * resume} were read earlier.
   */
  public ResumableReader read(
      Payload payload, long resume, long to, Ending ending, Consumer<String> notes)
      throws IOException {
    return reader(payload, resume, to, ending, text(), notes);
  }

  /** A reader that is good only for its offsets, which show where records end. */
  public ResumableReader scan(long from, long resume, long to, Ending ending) {
    return reader(
        new Payload("", "", "", from), resume, to, ending, SingleByteText.none(), note -> {});
  }

  private ResumableReader reader(
      Payload payload,
      long resume,
      long to,
      Ending ending,
      SingleByteText text,
      Consumer<String> notes) {
    Window window =
        new Window(file.open(payload.offset(), to), payload, false, to - payload.offset());
    Framer framer =
        format instanceof Format.Csv csv
            ? new CsvFramer(window, csv.layout(), csv.dataStart(), resume)
            : new JsonLinesFramer(window, resume);
    return new TextReader(window, framer, text, resume, ending, notes);
  }

  private SingleByteText text() throws IOException {
    if (!options.encoding().isEmpty()) {
      try (Window start = start(4)) {
        if (start.startsWith(0xEF, 0xBB, 0xBF)) {
          return SingleByteText.none();
        }
      }
    }
    return SingleByteText.of(options, this::weigh);
  }

  /** One damaged line must not pass for Windows-1252 because its part has no other accent. */
  private Accents weigh() throws IOException {
    Accents accents = new Accents();
    try (Window window = start(Math.min(size, FormatSniffer.HEAD_BYTES))) {
      while (!window.hasEnded() && !accents.areTelling()) {
        window.fill();
        int end = window.end();
        while (!window.hasEnded() && end > window.start() && window.bytes()[end - 1] < 0) {
          end--; // A character may be cut here.
        }
        end = end == window.start() ? window.end() : end;
        accents.add(window.bytes(), window.start(), end);
        window.skip(end - window.start());
      }
    }
    return accents;
  }

  private Window start(long sizeHint) {
    return new Window(file.open(0, size), new Payload("", "", "", 0), false, sizeHint);
  }
}
