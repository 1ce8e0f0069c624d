package dev.skipprflink.job.log;

import dev.skipprflink.job.log.store.LogLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Commits made-up rows, one source offset each, in an epoch of its own. */
public final class TestWriter {
  public final Log log;
  public final Epoch epoch;
  private long offset;

  public TestWriter(LogLocation location) {
    log = Log.open(location);
    epoch = log.startEpoch(log.nextRun());
    Position read = log.state().positions().get("in");
    offset = read == null ? 0 : read.spans().get(0).to();
  }

  /** One entry with one segment, which holds a row of each table. */
  public EntryRef commit(String... tables) {
    return commit(10, tables);
  }

  public EntryRef commit(long bytes, String... tables) {
    String segment = segment();
    List<Slice> slices =
        Arrays.stream(tables).map(table -> new Slice(table, segment, 1, bytes)).toList();
    log.commit(
        new Change.RowsCommitted(
            epoch, slices, Map.of("in", Position.of(offset, offset + 1, Map.of())), 1));
    offset++;
    return log.state().head();
  }

  /** A segment that no entry names yet. */
  public String segment() {
    String name = SegmentNames.fresh(epoch);
    try {
      log.location().blobs().put(name, new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return name;
  }

  public Optional<Marker> marker(EntryRef entry) {
    return Optional.of(new Marker(log.state().logId(), entry));
  }
}
