package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Reads Parquet from a stream, through a temporary file, since its footer comes last. */
final class SpooledParquet implements ResumableReader {
  private final Window window;
  private final Ending ending;
  private long offset;
  private boolean started;
  private boolean waiting;
  private PayloadReader rows;

  SpooledParquet(Window window, long resume, Ending ending) {
    this.window = window;
    this.offset = resume;
    this.ending = ending;
  }

  @Override
  public Optional<Lines> next() throws IOException {
    if (!started) {
      started = true;
      try {
        open();
      } catch (DamagedInputException e) {
        waiting = e.isCut() && ending != Ending.FINISHED;
        return waiting ? Optional.empty() : unreadable(e.getMessage());
      } catch (ParquetFormat.UnreadableException e) {
        return unreadable(ParquetRows.reason(e));
      }
    }
    return rows == null ? Optional.empty() : rows.next();
  }

  @Override
  public long offset() {
    return rows == null ? offset : rows.offset();
  }

  @Override
  public boolean isWaiting() {
    return waiting;
  }

  @Override
  public void close() throws IOException {
    try (window) {
      if (rows != null) {
        rows.close();
      }
    }
  }

  private void open() throws IOException {
    // Where it can, the system unlinks the file at once, so that not even a kill leaves it behind.
    FileChannel spool =
        FileChannel.open(
            Files.createTempFile("skipprd-", ".parquet"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      window.asStream().transferTo(Channels.newOutputStream(spool));
    } catch (IOException | RuntimeException e) {
      spool.close();
      throw e;
    }
    ParquetFormat.File file = ParquetFormat.load().open(spool.position(0));
    long count = file.rowGroups().stream().mapToLong(Span::length).sum();
    long from = offset - window.payload().offset();
    rows = new ParquetRows(file, new Span(from, Math.max(from, count)), window.payload());
  }

  private Optional<Lines> unreadable(String reason) {
    return Optional.of(ParquetRows.deadletter(window.payload(), offset++, reason));
  }
}
