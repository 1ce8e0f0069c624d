package dev.skipprflink.connector.file;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.decode.csv.CsvLayout;
import dev.skipprflink.job.log.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Shows discovery everything if it is little, else evenly spaced windows. */
final class Sampler {
  static final long WHOLE_INPUT_BYTES = 64L << 20;

  private static final int WINDOWS = 256;
  private static final long WINDOW_BYTES = 64L << 10;

  /** Opening a file costs as much as reading this much of it. */
  private static final long LEAST_WEIGHT = 8L << 10;

  /** Each row group that is sampled may have to be read whole. */
  private static final int MOST_ROW_GROUPS = 4;

  private final FilePlanner planner;
  private final FileOpener opener;
  private final Folder folder;
  private final Consumer<Lines> sink;
  private long sampled;

  Sampler(Folder folder, FilePlanner planner, Consumer<Lines> sink) {
    this.folder = folder;
    this.planner = planner;
    this.opener = new FileOpener(folder);
    this.sink = sink;
  }

  void sample() {
    List<ListedFile> files = planner.list();
    if (weight(files) > WHOLE_INPUT_BYTES) {
      files =
          files.stream()
              .filter(file -> file.size() < Backlog.LARGE_BYTES || planner.isReadable(file))
              .toList();
    }
    long total = weight(files);
    long before = 0;
    int window = 0;
    boolean owed = false;
    for (ListedFile file : files) {
      long after = before + weight(file);
      List<Span> windows = new ArrayList<>();
      // Windows lie on the input as if it were one file; the first starts it and the last ends it.
      while (total > WHOLE_INPUT_BYTES && window < WINDOWS && windowStart(window, total) < after) {
        long from = windowStart(window, total) - before;
        windows.add(
            new Span(
                Math.min(file.size(), Math.max(0, from)),
                Math.min(file.size(), from + WINDOW_BYTES)));
        if (before + from + WINDOW_BYTES > after) {
          break;
        }
        window++;
      }
      if (total <= WHOLE_INPUT_BYTES) {
        planner.open(file);
        readParts(Long.MAX_VALUE, WHOLE_INPUT_BYTES * weight(file) / total);
      } else if (owed || !windows.isEmpty()) {
        // A window that falls on a stray file passes to the next file.
        owed =
            !readWindows(
                file,
                windows.isEmpty()
                    ? List.of(new Span(0, Math.min(file.size(), WINDOW_BYTES)))
                    : windows);
      }
      before = after;
    }
  }

  private boolean readWindows(ListedFile file, List<Span> windows) {
    long before = sampled;
    planner.open(file);
    if (file.size() > WINDOW_BYTES) {
      windows.forEach(
          window -> planner.window(window).ifPresent(part -> read(part, Long.MAX_VALUE)));
    }
    long budget = WINDOW_BYTES * windows.size();
    if (sampled == before || (sampled - before < budget / 4 && windows.size() > 2)) {
      readParts(WINDOW_BYTES, budget);
    }
    return sampled > before;
  }

  /** Reads from the start of the open file, and of some of its row groups. */
  private void readParts(long textBytes, long budget) {
    List<FilePart> parts = new ArrayList<>();
    long planned = 0;
    while (planned < textBytes) {
      Optional<FilePart> part = planner.nextPart();
      if (part.isEmpty()) {
        break;
      }
      parts.add(part.get());
      planned += part.get().note().kind() == FileNote.Kind.PARQUET ? 0 : part.get().bytes();
    }
    int count = Math.min(parts.size(), planned == 0 ? MOST_ROW_GROUPS : Integer.MAX_VALUE);
    for (int i = 0; i < count; i++) {
      read(parts.get(i * parts.size() / count), planned == 0 ? budget / count : budget);
    }
  }

  private void read(FilePart part, long budget) {
    try (PartReader reader = new PartReader(part, folder, opener)) {
      // Huge records must not make a huge sample.
      for (long left = budget; left > 0 && sampled < 2 * WHOLE_INPUT_BYTES; ) {
        Optional<Lines> lines = reader.next().map(Chunk::lines);
        if (lines.isEmpty()) {
          return;
        }
        Lines kept = lines.get().length() > left ? startOf(lines.get(), (int) left) : lines.get();
        sink.accept(kept);
        sampled += kept.length();
        left -= lines.get().length();
      }
    }
  }

  /** The records up to the first that ends past that many bytes. */
  private static Lines startOf(Lines lines, int bytes) {
    int end = bytes;
    while (end < lines.length() && lines.bytes()[end - 1] != '\n') {
      end++;
    }
    if (lines.layout() instanceof CsvLayout csv) {
      end = csv.endOfRecords(lines.bytes(), 0, end, end == lines.length());
    }
    return end == 0 ? lines : lines.part(0, end, lines.offset());
  }

  private static long weight(List<ListedFile> files) {
    return files.stream().mapToLong(Sampler::weight).sum();
  }

  private static long weight(ListedFile file) {
    return Math.max(LEAST_WEIGHT, file.size());
  }

  private static long windowStart(int window, long total) {
    return (total - WINDOW_BYTES) * window / (WINDOWS - 1);
  }
}
