package dev.skipprflink.job.delivery;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.flink.JvmOptions;
import dev.skipprflink.job.flink.PullEnumerator;
import dev.skipprflink.job.flink.StatelessSource;
import dev.skipprflink.job.flink.WakingReader;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.Volume;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.metrics.TaskTraffic;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;

/** Emits the parts that the planner cuts, one bundle at a time to each subtask that is free. */
final class PartSource extends StatelessSource<Bundle, Bundle> {
  private static final long serialVersionUID = 1L;

  private final LogLocation location;
  private final Routes routes;
  private final Pipeline.Buffer buffer;
  private final Run follows;

  PartSource(Pipeline pipeline, Run follows, JobFailures failures) {
    super(failures);
    this.location = pipeline.log();
    this.routes = pipeline.routes();
    this.buffer = pipeline.buffer();
    this.follows = follows;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  protected SplitEnumerator<?, Void> startAttempt(SplitEnumeratorContext<Bundle> context) {
    RangePlanner planner =
        new RangePlanner(
            Log.open(location),
            routes,
            buffer,
            follows,
            context.currentParallelism(),
            Clock.systemUTC());
    return new PullEnumerator<>(context, () -> planner.find().map(Bundle::of));
  }

  @Override
  public SourceReader<Bundle, Bundle> createReader(SourceReaderContext context) {
    failures.run(JvmOptions::check);
    return new Reader(context);
  }

  /**
   * The writer is chained to this reader, so a bundle is done by the time the next is asked for.
   */
  private static final class Reader extends WakingReader<Bundle, Bundle> {
    private final SourceReaderContext context;
    private final Deque<Bundle> bundles = new ArrayDeque<>();
    private boolean noMore;

    Reader(SourceReaderContext context) {
      this.context = context;
    }

    @Override
    public void start() {
      context.sendSplitRequest();
    }

    @Override
    protected InputStatus handOn(ReaderOutput<Bundle> output) {
      if (!bundles.isEmpty()) {
        Bundle bundle = bundles.remove();
        output.collect(bundle);
        TaskTraffic.received(
            context, Volume.of(bundle.parts().stream().flatMap(part -> part.slices().stream())));
        context.sendSplitRequest();
        return InputStatus.MORE_AVAILABLE;
      }
      return noMore ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public void addSplits(List<Bundle> splits) {
      bundles.addAll(splits);
      wake();
    }

    @Override
    public void notifyNoMoreSplits() {
      noMore = true;
      wake();
    }

    @Override
    public void close() {}
  }
}
