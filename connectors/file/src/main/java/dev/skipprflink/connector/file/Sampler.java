package dev.skipprflink.connector.file;

import dev.skipprflink.job.log.Span;
import java.util.ArrayList;
import java.util.List;

/** Chooses what discovery reads: everything if it is little, else evenly spaced windows. */
final class Sampler {
  static final long WHOLE_INPUT_BYTES = 64L << 20;

  private static final int WINDOWS = 256;
  private static final long WINDOW_BYTES = 64L << 10;

  private Sampler() {}

  static List<LineSplit> choose(List<LineSplit> all) {
    long total = all.stream().mapToLong(LineSplit::length).sum();
    if (total <= WHOLE_INPUT_BYTES) {
      return all;
    }
    List<LineSplit> chosen = new ArrayList<>();
    long before = 0;
    int window = 0;
    for (LineSplit split : all) {
      long after = before + split.length();
      // Windows lie on the input as if it were one file; the first starts it and the last ends it.
      while (window < WINDOWS && windowStart(window, total) < after) {
        long from = windowStart(window, total);
        long shift = split.offset() - before;
        chosen.add(
            split.narrowedTo(
                new Span(
                    Math.max(from, before) + shift, Math.min(from + WINDOW_BYTES, after) + shift)));
        if (from + WINDOW_BYTES > after) {
          break;
        }
        window++;
      }
      before = after;
    }
    return chosen;
  }

  private static long windowStart(int window, long total) {
    return (total - WINDOW_BYTES) * window / (WINDOWS - 1);
  }
}
