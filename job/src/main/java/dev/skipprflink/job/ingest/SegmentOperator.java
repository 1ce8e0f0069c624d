package dev.skipprflink.job.ingest;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.flink.BarrierOperator;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.store.LogLocation;

/**
 * Writes batches into segments. At each barrier it syncs them, and emits them together with the
 * positions that they cover, so that no message holds one without the other.
 */
final class SegmentOperator extends BarrierOperator<Decoded, Change.RowsCommitted> {
  private static final long serialVersionUID = 1L;

  private final LogLocation location;
  private final String deadletterTable;
  private transient Segments segments;
  private transient Decoded.Covered covered;

  SegmentOperator(Pipeline pipeline, JobFailures failures) {
    super(failures);
    this.location = pipeline.log();
    this.deadletterTable = pipeline.deadletterTable();
  }

  @Override
  public void open() throws Exception {
    super.open();
    segments = new Segments(location, deadletterTable);
  }

  @Override
  protected void process(Decoded value) {
    if (value instanceof Decoded.Rows rows) {
      segments.write(rows.epoch(), rows.batch());
    } else {
      covered = (Decoded.Covered) value;
    }
  }

  @Override
  protected void flush() {
    if (covered != null) {
      emit(
          new Change.RowsCommitted(
              covered.epoch(),
              segments.finish(),
              covered.positions(),
              covered.sourceBytes(),
              covered.figures().counts(),
              covered.figures().totals(),
              null));
      covered = null;
    }
  }

  @Override
  public void close() throws Exception {
    if (segments != null) {
      segments.close();
    }
    super.close();
  }
}
