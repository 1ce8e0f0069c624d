package dev.skipprflink.sql.catalog;

import dev.skipprflink.job.log.Pin;
import dev.skipprflink.sql.catalog.TableScan.Backlog;
import dev.skipprflink.sql.catalog.TableScan.Work;
import dev.skipprflink.sql.scan.Scan;
import dev.skipprflink.sql.scan.Split;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.metrics.scope.ScopeFormat;

/**
 * Hands a scan's splits to the readers that ask. It keeps the pin after the last, since Flink may
 * run any task again until the job ends.
 */
final class ScanEnumerator implements SplitEnumerator<Work, Backlog> {
  private final SplitEnumeratorContext<Work> context;
  private final Supplier<List<Work>> plan;
  private final Runnable release;
  private final Deque<Work> backlog = new ArrayDeque<>();
  private boolean planned;

  private ScanEnumerator(
      SplitEnumeratorContext<Work> context, Supplier<List<Work>> plan, Runnable release) {
    this.context = context;
    this.plan = plan;
    this.release = release;
  }

  static ScanEnumerator fresh(SplitEnumeratorContext<Work> context, PlannedTable table, Scan scan) {
    String job = context.metricGroup().getAllVariables().get(ScopeFormat.SCOPE_JOB_ID);
    JobTable shared = JobTable.join(Objects.requireNonNull(job, "the job's id"), table);
    return new ScanEnumerator(
        context,
        () -> {
          List<Split> splits = table.splits(scan, shared.pinned(table));
          return IntStream.range(0, splits.size())
              .mapToObj(number -> new Work(number, splits.get(number), 0))
              .toList();
        },
        shared::close);
  }

  /**
   * Goes on with the splits of a checkpoint, and pins whatever the log still has. If a segment was
   * reclaimed while nobody held a pin, reading it fails.
   */
  static ScanEnumerator restored(
      SplitEnumeratorContext<Work> context, PlannedTable table, Backlog backlog) {
    Optional<Pin> pin =
        table.head() == 0
            ? Optional.empty()
            : Optional.of(Pin.take(table.pipeline().log(), table.namespace(), Clock.systemUTC()));
    return new ScanEnumerator(context, backlog::work, () -> pin.ifPresent(Pin::close));
  }

  /** On the enumerator's own thread, so that no checkpoint comes before the splits. */
  @Override
  public void start() {
    backlog.addAll(plan.get());
    planned = true;
  }

  @Override
  public void handleSplitRequest(int subtask, String host) {
    // After a failed start the job is on its way down, and must not end as if the table were empty.
    if (!planned || !context.registeredReaders().containsKey(subtask)) {
      return;
    }
    if (backlog.isEmpty()) {
      context.signalNoMoreSplits(subtask);
    } else {
      context.assignSplit(backlog.remove(), subtask);
    }
  }

  @Override
  public void addSplitsBack(List<Work> work, int subtask) {
    backlog.addAll(work);
  }

  @Override
  public void addReader(int subtask) {}

  @Override
  public Backlog snapshotState(long checkpointId) {
    if (!planned) {
      throw new IllegalStateException("the scan did not start");
    }
    return new Backlog(List.copyOf(backlog));
  }

  @Override
  public void close() {
    release.run();
  }
}
