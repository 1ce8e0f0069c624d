package dev.skipprflink.job.ingest;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.flink.BarrierOperator;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.SegmentNames;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SegmentWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes batches into segments. At each barrier it syncs them, and emits them together with the
 * positions that they cover, so that no message holds one without the other.
 */
final class SegmentOperator extends BarrierOperator<Decoded, Change.RowsCommitted> {
  private static final long serialVersionUID = 1L;

  /** Segments are the unit of delivery's parts and of a query's splits. */
  private static final long SEGMENT_BYTES = 64L << 20;

  private final LogLocation location;
  private final String deadletterTable;

  /** Deadletters have a segment of their own: they may stay for ever, and would keep rows too. */
  private transient Map<Boolean, SegmentWriter> writers;

  private transient List<Slice> synced;
  private transient Decoded.Covered covered;

  SegmentOperator(Pipeline pipeline, JobFailures failures) {
    super(failures);
    this.location = pipeline.log();
    this.deadletterTable = pipeline.deadletterTable();
  }

  @Override
  public void open() throws Exception {
    super.open();
    writers = new HashMap<>();
    synced = new ArrayList<>();
  }

  @Override
  protected void process(Decoded value) {
    if (value instanceof Decoded.Rows rows) {
      write(rows);
    } else {
      covered = (Decoded.Covered) value;
    }
  }

  private void write(Decoded.Rows rows) {
    try (RowBatch batch = rows.batch()) {
      boolean deadletters = batch.table().equals(deadletterTable);
      SegmentWriter writer = writers.get(deadletters);
      if (writer == null) {
        writer = new SegmentWriter(location.blobs(), SegmentNames.fresh(rows.epoch()));
        writers.put(deadletters, writer);
      }
      writer.write(batch);
      if (writer.size() >= SEGMENT_BYTES) {
        sync(deadletters);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  protected void flush() {
    if (covered == null) {
      return;
    }
    try {
      for (boolean deadletters : List.copyOf(writers.keySet())) {
        sync(deadletters);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    List<Slice> slices = List.copyOf(synced);
    synced.clear(); // From here on an entry may name them, so close() must not delete them.
    emit(
        new Change.RowsCommitted(
            covered.epoch(), slices, covered.positions(), covered.sourceBytes()));
    covered = null;
  }

  private void sync(boolean deadletters) throws IOException {
    try (SegmentWriter writer = writers.remove(deadletters)) {
      synced.addAll(writer.finish());
    }
  }

  /** Discards what no committer has heard of, so that a full disk has room for the next attempt. */
  @Override
  public void close() throws Exception {
    if (writers != null) {
      writers.values().forEach(writer -> JobFailures.cleanUp(writer::close));
      synced.forEach(slice -> JobFailures.cleanUp(() -> location.blobs().delete(slice.segment())));
    }
    super.close();
  }

  private TransientException cannotWrite(IOException cause) {
    return IoFailures.cannot("write the log in " + location.describe(), cause);
  }
}
