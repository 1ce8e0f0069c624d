package dev.skipprflink.job.log;

import java.util.List;

/** What one entry added to one table. */
public record Commit(EntryRef entry, long timeMillis, List<Slice> slices) {
  public Commit {
    slices = List.copyOf(slices);
  }

  public long rows() {
    return slices.stream().mapToLong(Slice::rows).sum();
  }

  public long bytes() {
    return slices.stream().mapToLong(Slice::bytes).sum();
  }
}
