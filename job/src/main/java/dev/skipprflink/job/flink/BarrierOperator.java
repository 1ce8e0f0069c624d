package dev.skipprflink.job.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator with no state, which holds work back only until the next checkpoint barrier or the
 * end of its input. What {@link #flush} emits travels ahead of that barrier; {@code snapshotState}
 * would already be behind it.
 */
public abstract class BarrierOperator<InT, OutT> extends AbstractStreamOperator<OutT>
    implements OneInputStreamOperator<InT, OutT> {
  private static final long serialVersionUID = 1L;

  protected final JobFailures failures;

  protected BarrierOperator(JobFailures failures) {
    this.failures = failures;
  }

  protected abstract void process(InT value);

  protected abstract void flush();

  protected final void emit(OutT value) {
    output.collect(new StreamRecord<>(value));
  }

  @Override
  public final void processElement(StreamRecord<InT> element) {
    failures.run(() -> process(element.getValue()));
  }

  @Override
  public final void prepareSnapshotPreBarrier(long checkpointId) {
    failures.run(this::flush);
  }

  @Override
  public void finish() {
    failures.run(this::flush);
  }
}
