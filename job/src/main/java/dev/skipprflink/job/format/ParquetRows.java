package dev.skipprflink.job.format;

import dev.skipprflink.job.decode.BrokenLayout;
import dev.skipprflink.job.decode.Layout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * Reads rows of a Parquet file, which it owns. What is unreadable of a row group is a deadletter.
 */
public final class ParquetRows implements PayloadReader {
  private final ParquetFormat.File file;
  private final Payload payload;
  private final Deque<Span> groups = new ArrayDeque<>();
  private PayloadReader group;
  private long offset;

  public ParquetRows(ParquetFormat.File file, Span rows, Payload payload) {
    this.file = file;
    this.payload = payload;
    this.offset = payload.offset() + rows.from();
    for (Span all : file.rowGroups()) {
      if (Math.max(all.from(), rows.from()) < Math.min(all.to(), rows.to())) {
        groups.add(new Span(Math.max(all.from(), rows.from()), Math.min(all.to(), rows.to())));
      }
    }
  }

  /** Stands for what cannot be read from that offset on. */
  public static Lines deadletter(Payload payload, long offset, String reason) {
    Layout layout = new BrokenLayout(FailureCode.UNREADABLE_INPUT, reason);
    return new Lines(payload.uri(), payload.key(), offset, new byte[0], 0, layout);
  }

  public static String reason(ParquetFormat.UnreadableException failure) {
    return "The Parquet file cannot be read: " + failure.getMessage();
  }

  @Override
  public Optional<Lines> next() throws IOException {
    while (!groups.isEmpty()) {
      if (group == null) {
        group = file.read(groups.element(), payload);
      }
      try {
        Optional<Lines> lines = group.next();
        if (lines.isPresent()) {
          offset = group.offset();
          return lines;
        }
        endGroup();
      } catch (ParquetFormat.UnreadableException e) {
        long from = offset;
        offset = payload.offset() + groups.element().to();
        endGroup();
        return Optional.of(
            deadletter(payload, from, reason(e) + ". Rows lost: " + (offset - from)));
      }
    }
    return Optional.empty();
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (group != null) {
        group.close();
      }
    }
  }

  private void endGroup() throws IOException {
    groups.remove();
    group.close();
    group = null;
  }
}
