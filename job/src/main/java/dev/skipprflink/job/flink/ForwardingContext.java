package dev.skipprflink.job.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/** An enumerator's context that passes everything on, and converts the splits on the way. */
public class ForwardingContext<InnerT extends SourceSplit, OuterT extends SourceSplit>
    implements SplitEnumeratorContext<InnerT> {
  private final SplitEnumeratorContext<OuterT> outer;
  private final Function<InnerT, OuterT> convert;

  public ForwardingContext(SplitEnumeratorContext<OuterT> outer, Function<InnerT, OuterT> convert) {
    this.outer = outer;
    this.convert = convert;
  }

  @Override
  public void assignSplits(SplitsAssignment<InnerT> splits) {
    Map<Integer, List<OuterT>> converted = new HashMap<>();
    splits
        .assignment()
        .forEach(
            (subtask, list) ->
                converted.put(subtask, new ArrayList<>(list.stream().map(convert).toList())));
    outer.assignSplits(new SplitsAssignment<>(converted));
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return outer.metricGroup();
  }

  @Override
  public void sendEventToSourceReader(int subtask, SourceEvent event) {
    outer.sendEventToSourceReader(subtask, event);
  }

  @Override
  public void setIsProcessingBacklog(boolean backlog) {
    outer.setIsProcessingBacklog(backlog);
  }

  @Override
  public int currentParallelism() {
    return outer.currentParallelism();
  }

  @Override
  public Map<Integer, ReaderInfo> registeredReaders() {
    return outer.registeredReaders();
  }

  @Override
  public void signalNoMoreSplits(int subtask) {
    outer.signalNoMoreSplits(subtask);
  }

  @Override
  public <T> void callAsync(Callable<T> task, BiConsumer<T, Throwable> handler) {
    outer.callAsync(task, handler);
  }

  @Override
  public <T> void callAsync(
      Callable<T> task, BiConsumer<T, Throwable> handler, long delayMillis, long periodMillis) {
    outer.callAsync(task, handler, delayMillis, periodMillis);
  }

  @Override
  public void runInCoordinatorThread(Runnable task) {
    outer.runInCoordinatorThread(task);
  }
}
