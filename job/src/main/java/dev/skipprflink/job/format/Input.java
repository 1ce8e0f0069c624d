package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A stream that has been unpacked, and whose format has been found from its first bytes. */
public final class Input implements Closeable {
  /** An archive may hold an archive, as when a server compresses a file that already is. */
  private static final int MAX_ARCHIVES = 3;

  private static final Pattern ARCHIVE_NAME = Pattern.compile("(?i)(\\.(gz|gzip|zst|zstd))+$");
  private static final Pattern PARQUET_NAME = Pattern.compile("(?i)\\.(parquet|parq|pq)$");

  private final ReadOptions options;
  private Window window;
  private boolean compressed;
  private boolean recoded;
  private boolean utf8;
  private Format format;

  private Input(Window window, ReadOptions options) {
    this.window = window;
    this.options = options;
  }

  /** Opens bytes that are all at hand, such as a file's. It owns the stream. */
  public static Input of(InputStream in, long size, Payload payload, ReadOptions options)
      throws IOException {
    return open(new Window(in, payload, false, Math.min(size, FormatSniffer.HEAD_BYTES)), options);
  }

  /**
   * The bytes inside the archives that a stream holds, if any, for one who must know their size or
   * soundness before reading records. It owns the stream. Damage shows as an {@link IOException}.
   *
   * @param eachLayer gets to filter what each archive unpacks to
   */
  public static InputStream unpacked(InputStream in, UnaryOperator<InputStream> eachLayer)
      throws IOException {
    Input input =
        new Input(new Window(in, new Payload("", "", "", 0), false, 0), ReadOptions.DEFAULT);
    try {
      for (int archives = 1; input.unpack(); archives++) {
        if (archives > MAX_ARCHIVES) {
          throw new IOException("It is compressed more than " + MAX_ARCHIVES + " times over");
        }
        input.window = input.window.through(eachLayer);
      }
    } catch (IOException e) {
      input.close();
      throw e;
    }
    return input.window.asStream();
  }

  static Input open(Window window, ReadOptions options) throws IOException {
    Input input = new Input(window, options);
    try {
      input.detect();
      return input;
    } finally {
      if (input.format == null) {
        input.close();
      }
    }
  }

  public Format format() {
    return format;
  }

  /** Whether offsets count the stream's own bytes, so that {@link Ranges} can read parts of it. */
  public boolean isPlain() {
    return !compressed && !recoded;
  }

  /**
   * The records from that offset on: the payload's own, or one that an earlier reader gave. What
   * has no known format comes out as deadletters.
   */
  public ResumableReader read(long resume, Ending ending, Consumer<String> notes) {
    if (format instanceof Format.Parquet) {
      return new SpooledParquet(window, resume, ending);
    }
    Framer framer;
    if (format instanceof Format.Csv csv) {
      csv.notes().forEach(notes);
      framer = new CsvFramer(window, csv.layout(), window.offset() + csv.dataStart(), resume);
    } else if (format instanceof Format.JsonDocuments) {
      framer = new DocumentFramer(window, options.reshape(), resume);
    } else if (format instanceof Format.Refused refused) {
      framer = new RefusedFramer(window, refused.reason(), resume);
    } else if (format instanceof Format.Unfinished) {
      framer = new RefusedFramer(window, "It ends too early.", resume);
    } else {
      framer = new JsonLinesFramer(window, resume);
    }
    // An archive that ends properly was not caught in the middle of a line.
    Ending sure = compressed && ending == Ending.GROWING ? Ending.QUIET : ending;
    return new TextReader(window, framer, text(), resume, sure, notes);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }

  private void detect() throws IOException {
    for (int archives = 0; archives < MAX_ARCHIVES && unpack(); archives++) {
      compressed = true;
    }
    String name = ARCHIVE_NAME.matcher(window.payload().name()).replaceFirst("");
    String declared = options.format();
    boolean namedParquet = declared.equals("parquet") || PARQUET_NAME.matcher(name).find();
    if (window.startsWith('P', 'A', 'R', '1')
        && (namedParquet || !window.reaches(5) || window.bytes()[window.start() + 4] == 0x15)) {
      format =
          declared.isEmpty() || declared.equals("parquet")
              ? new Format.Parquet()
              : new Format.Refused(
                  "It is a Parquet file, but the source's 'format' is " + declared + ".");
    } else if (declared.equals("parquet") && window.length() > 0) {
      format =
          new Format.Refused("It is not a Parquet file, but the source's 'format' is parquet.");
    } else {
      recode();
      format = textFormat(name);
    }
  }

  private boolean unpack() throws IOException {
    if (window.startsWith(0x1F, 0x8B)) {
      window = window.through(GzipStream::new);
      return true;
    }
    // The second is a frame to skip, which parallel compressors write first.
    if (window.startsWith(0x28, 0xB5, 0x2F, 0xFD) || window.startsWith(0x50, 0x2A, 0x4D, 0x18)) {
      window = window.through(ZstdStream::new);
      return true;
    }
    return false;
  }

  private void recode() throws IOException {
    Optional<Charset> known = Charsets.find(window, options.encoding());
    utf8 = known.filter(charset -> !SingleByteText.handles(charset)).isPresent();
    recoded = utf8 && !known.get().equals(UTF_8);
    if (recoded) {
      window = window.through(in -> new Utf8Stream(in, known.get()));
    }
  }

  private Format textFormat(String name) throws IOException {
    while (true) {
      while (window.length() <= FormatSniffer.HEAD_BYTES
          && !window.hasEnded()
          && !window.isStalled()) {
        window.fill();
      }
      boolean full = window.length() > FormatSniffer.HEAD_BYTES;
      boolean damaged = !full && window.damage().isPresent();
      int to = window.start() + Math.min(window.length(), FormatSniffer.HEAD_BYTES);
      byte[] bytes = Arrays.copyOfRange(window.bytes(), window.start(), to);
      boolean whole = window.hasEnded() && !full && !damaged;
      Format found = new FormatSniffer(bytes, whole, whole || full).format(name, options, text());
      if (window.hasEnded() || !(found instanceof Format.Unfinished)) {
        return found;
      }
      window.fill();
    }
  }

  private SingleByteText text() {
    return utf8
        ? SingleByteText.none()
        : SingleByteText.of(
            options, () -> new Accents().add(window.bytes(), window.start(), window.end()));
  }
}
