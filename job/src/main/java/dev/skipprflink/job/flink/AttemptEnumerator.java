package dev.skipprflink.job.flink;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

/**
 * Gives each attempt of a job an enumerator of its own.
 *
 * <p>Flink keeps an enumerator alive when tasks fail. All tasks of our jobs fail together, since
 * one committer joins them, and Flink hands back every subtask's splits (even if there are none)
 * before it deploys any new reader. So splits coming back end an attempt, and the next reader to
 * register starts one.
 */
final class AttemptEnumerator<SplitT extends SourceSplit>
    implements SplitEnumerator<SplitT, Boolean> {
  private final SplitEnumeratorContext<SplitT> flink;
  private final Function<SplitEnumeratorContext<SplitT>, SplitEnumerator<?, Void>> factory;
  private final JobFailures failures;

  private AttemptContext<SplitT> context;
  private SplitEnumerator<?, Void> current;

  AttemptEnumerator(
      SplitEnumeratorContext<SplitT> flink,
      Function<SplitEnumeratorContext<SplitT>, SplitEnumerator<?, Void>> factory,
      JobFailures failures) {
    this.flink = flink;
    this.factory = factory;
    this.failures = failures;
  }

  @Override
  public void start() {}

  @Override
  public void addReader(int subtask) {
    failures.run(
        () -> {
          if (context == null) {
            context = new AttemptContext<>(flink, failures);
            current = factory.apply(context);
            current.start();
          }
        });
    tell(enumerator -> enumerator.addReader(subtask));
  }

  @Override
  public void handleSplitRequest(int subtask, String host) {
    tell(enumerator -> enumerator.handleSplitRequest(subtask, host));
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    tell(enumerator -> enumerator.handleSourceEvent(subtask, event));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    if (current != null) {
      failures.run(() -> current.notifyCheckpointComplete(checkpointId));
    }
  }

  @Override
  public void addSplitsBack(List<SplitT> splits, int subtask) {
    failures.run(this::close);
  }

  @Override
  public Boolean snapshotState(long checkpointId) {
    return true;
  }

  @Override
  public void close() throws IOException {
    SplitEnumerator<?, Void> ended = current;
    current = null;
    if (context != null) {
      context.end();
      context = null;
    }
    if (ended != null) {
      ended.close();
    }
  }

  /** There is none to tell if the attempt failed to start, and the job is on its way down. */
  private void tell(Consumer<SplitEnumerator<?, Void>> message) {
    if (current != null) {
      failures.run(() -> message.accept(current));
    }
  }
}
