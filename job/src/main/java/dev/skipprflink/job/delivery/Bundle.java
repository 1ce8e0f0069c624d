package dev.skipprflink.job.delivery;

import dev.skipprflink.job.log.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * The parts that one writer is given at once, and writes side by side. A small part's time goes
 * into waiting for its sink, so many are bundled; a large one is alone, which bounds the memory.
 */
record Bundle(List<Part> parts) implements SourceSplit, Serializable {
  private static final int MAX_PARTS = 32;
  private static final long MAX_BYTES = 16L << 20;

  /** What a column costs a writer, however few its rows. */
  private static final long COLUMN_BYTES = 8L << 10;

  /** Keeps the order of the parts. */
  static List<Bundle> of(List<Part> parts) {
    List<Bundle> bundles = new ArrayList<>();
    int first = 0;
    long bytes = 0;
    for (int next = 0; next < parts.size(); next++) {
      long weight = weight(parts.get(next));
      if (next > first && (next - first == MAX_PARTS || bytes + weight > MAX_BYTES)) {
        bundles.add(new Bundle(List.copyOf(parts.subList(first, next))));
        first = next;
        bytes = 0;
      }
      bytes += weight;
    }
    if (first < parts.size()) {
      bundles.add(new Bundle(List.copyOf(parts.subList(first, parts.size()))));
    }
    return bundles;
  }

  @Override
  public String splitId() {
    return parts.get(0).id();
  }

  private static long weight(Part part) {
    return part.slices().stream().mapToLong(Slice::bytes).sum()
        + COLUMN_BYTES * part.schema().lastId();
  }
}
