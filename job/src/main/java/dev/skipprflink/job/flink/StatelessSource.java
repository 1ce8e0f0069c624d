package dev.skipprflink.job.flink;

import java.io.Serializable;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A source that keeps nothing in Flink's state. Every start, failover and restore is the same event
 * to it: a new attempt, which finds out from durable storage where to go on.
 */
public abstract class StatelessSource<T, SplitT extends SourceSplit & Serializable>
    implements Source<T, SplitT, Boolean> {
  private static final long serialVersionUID = 1L;

  protected final JobFailures failures;

  protected StatelessSource(JobFailures failures) {
    this.failures = failures;
  }

  /** The enumerator of one attempt. It is never handed splits back, nor asked for its state. */
  protected abstract SplitEnumerator<?, Void> startAttempt(SplitEnumeratorContext<SplitT> context);

  @Override
  public final SplitEnumerator<SplitT, Boolean> createEnumerator(
      SplitEnumeratorContext<SplitT> context) {
    return new AttemptEnumerator<>(context, this::startAttempt, failures);
  }

  @Override
  public final SplitEnumerator<SplitT, Boolean> restoreEnumerator(
      SplitEnumeratorContext<SplitT> context, Boolean ignored) {
    return createEnumerator(context);
  }

  @Override
  public final SimpleVersionedSerializer<SplitT> getSplitSerializer() {
    return new InFlightSerializer<>();
  }

  @Override
  public final SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
    return new SimpleVersionedSerializer<>() {
      @Override
      public int getVersion() {
        return 1;
      }

      @Override
      public byte[] serialize(Boolean nothing) {
        return new byte[0];
      }

      @Override
      public Boolean deserialize(int version, byte[] nothing) {
        return true;
      }
    };
  }
}
