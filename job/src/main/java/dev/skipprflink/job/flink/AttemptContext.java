package dev.skipprflink.job.flink;

import dev.skipprflink.job.io.DaemonThreads;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;

/**
 * The context of one attempt's enumerator. When the attempt ends its background work stops and its
 * late results are dropped, so it can hand nothing to the readers of the next attempt.
 */
final class AttemptContext<SplitT extends SourceSplit> extends ForwardingContext<SplitT, SplitT> {
  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("enumerator-worker"));
  private final JobFailures failures;

  AttemptContext(SplitEnumeratorContext<SplitT> flink, JobFailures failures) {
    super(flink, split -> split);
    this.failures = failures;
  }

  void end() {
    worker.shutdownNow();
  }

  @Override
  public <T> void callAsync(Callable<T> task, BiConsumer<T, Throwable> handler) {
    worker.execute(() -> call(task, handler));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the handler.
  public <T> void callAsync(
      Callable<T> task, BiConsumer<T, Throwable> handler, long delayMillis, long periodMillis) {
    worker.scheduleWithFixedDelay(
        () -> call(task, handler), delayMillis, periodMillis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void runInCoordinatorThread(Runnable task) {
    if (!worker.isShutdown()) {
      super.runInCoordinatorThread(
          () -> {
            if (!worker.isShutdown()) {
              failures.run(task::run);
            }
          });
    }
  }

  private <T> void call(Callable<T> task, BiConsumer<T, Throwable> handler) {
    try {
      T result = task.call();
      runInCoordinatorThread(() -> handler.accept(result, null));
    } catch (Throwable failure) {
      runInCoordinatorThread(() -> handler.accept(null, failure));
    }
  }
}
