package dev.skipprflink.job.ingest;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.SegmentNames;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SegmentWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes batches into segments, for one entry after another. */
final class Segments implements AutoCloseable {
  /** Segments are the unit of delivery's parts and of a query's splits. */
  private static final long SEGMENT_BYTES = 64L << 20;

  private final LogLocation location;
  private final String deadletterTable;

  /** Deadletters have a segment of their own: they may stay for ever, and would keep rows too. */
  private final Map<Boolean, SegmentWriter> writers = new HashMap<>();

  private final List<Slice> synced = new ArrayList<>();

  Segments(LogLocation location, String deadletterTable) {
    this.location = location;
    this.deadletterTable = deadletterTable;
  }

  /** Takes ownership of the batch. */
  void write(Epoch epoch, RowBatch batch) {
    try (batch) {
      boolean deadletters = batch.table().equals(deadletterTable);
      if (writers.containsKey(deadletters) && !writers.get(deadletters).accepts(batch)) {
        sync(deadletters);
      }
      SegmentWriter writer = writers.get(deadletters);
      if (writer == null) {
        writer = new SegmentWriter(location.blobs(), SegmentNames.fresh(epoch));
        writers.put(deadletters, writer);
      }
      writer.write(batch);
      if (writer.size() >= SEGMENT_BYTES) {
        sync(deadletters);
      }
    } catch (IOException e) {
      throw location.cannot("write", e);
    }
  }

  /** Makes all so far durable. From here on an entry may name it, so closing leaves it alone. */
  List<Slice> finish() {
    try {
      for (boolean deadletters : List.copyOf(writers.keySet())) {
        sync(deadletters);
      }
    } catch (IOException e) {
      throw location.cannot("write", e);
    }
    List<Slice> slices = List.copyOf(synced);
    synced.clear();
    return slices;
  }

  /** Discards what no entry can name, so that a full disk has room for the next attempt. */
  @Override
  public void close() {
    writers.values().forEach(writer -> JobFailures.cleanUp(writer::close));
    synced.stream()
        .map(Slice::segment)
        .distinct()
        .forEach(segment -> JobFailures.cleanUp(() -> location.blobs().delete(segment)));
  }

  private void sync(boolean deadletters) throws IOException {
    try (SegmentWriter writer = writers.remove(deadletters)) {
      synced.addAll(writer.finish());
    }
  }
}
