package dev.skipprflink.job.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * What one entry added to one table.
 *
 * @param carried whether these are deadletters from earlier commits, which are not delivered again
 */
public record Commit(
    EntryRef entry,
    long timeMillis,
    List<Slice> slices,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean carried) {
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
