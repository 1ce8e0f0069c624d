package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.accumulators.SerializedListAccumulator;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationRequest;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectSinkFunction;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectStreamSink;
import org.apache.flink.streaming.api.operators.collect.UncheckpointedCollectResultBuffer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/**
 * A query's job on a session cluster, whose rows are fetched from Flink's collect sink. Flink's own
 * fetcher cannot be cancelled while it waits, and takes one lost reply for the end of the job.
 */
final class CollectedJob implements QueryJob {
  private static final String RESULT = "result";
  private static final long POLL_MILLIS = 50;

  /** Ample for a source that has started to take its pin. If it is not, the STREAM fails. */
  private static final Duration HANDOVER = Duration.ofSeconds(30);

  private final SessionCluster cluster;
  private final Configuration settings;
  private SessionCluster.Job job;
  private UncheckpointedCollectResultBuffer<RowData> buffer;
  private boolean ended;

  /** Its pin keeps a STREAM's first rows until the job has one of its own. */
  private LogTail tail;

  private long notUpNanos;

  CollectedJob(SessionCluster cluster, Configuration settings) {
    this.cluster = cluster;
    this.settings = settings;
  }

  @Override
  public ScannedTable scan(PinnedTable table) {
    return ScannedTable.portable(table);
  }

  @Override
  public ScannedTable follow(LogTail followed) {
    tail = followed;
    return ScannedTable.portable(followed);
  }

  @Override
  public void start(QueryPlan plan) {
    RowDataSerializer serializer = new RowDataSerializer(plan.rowType());
    buffer =
        new UncheckpointedCollectResultBuffer<>(serializer, false) {
          @Override
          protected void sinkRestarted(long offset) {
            throw new SkipprException(
                "The cluster started the query's job anew, which would show rows twice. Run the query again.");
          }
        };
    CollectSinkOperatorFactory<RowData> sink =
        new CollectSinkOperatorFactory<>(
            serializer,
            RESULT,
            settings.get(CollectSinkOperatorFactory.MAX_BATCH_SIZE),
            settings.get(CollectSinkOperatorFactory.SOCKET_TIMEOUT));
    job =
        cluster.submit(
            plan.job(
                rows ->
                    rows.getExecutionEnvironment()
                        .addOperator(
                            new CollectStreamSink<>(rows, sink)
                                .name(RESULT)
                                .uid(RESULT)
                                .getTransformation())));
    notUpNanos = System.nanoTime();
  }

  @Override
  public Optional<List<RowData>> take(Runnable check)
      throws ExecutionException, InterruptedException {
    try {
      List<RowData> rows = List.of();
      while (rows.isEmpty() && !ended) {
        check.run();
        fetch();
        rows = drain();
        handOver(!rows.isEmpty());
        if (rows.isEmpty()) {
          awaitMore();
          rows = drain();
        }
      }
      return rows.isEmpty() ? Optional.empty() : Optional.of(rows);
    } catch (IOException | ClassNotFoundException | JobExecutionException e) {
      throw new ExecutionException(e);
    }
  }

  @Override
  public void close() {
    if (job != null) {
      job.close();
    }
  }

  /** The offset tells the sink which rows have arrived, so a lost reply loses none. */
  private void fetch() throws IOException {
    long offset = buffer.getOffset();
    var response = job.ask(RESULT, new CollectCoordinationRequest(buffer.getVersion(), offset));
    if (response.isPresent()) {
      buffer.dealWithResponse((CollectCoordinationResponse) response.get(), offset);
    }
  }

  /** A job that has ended leaves its last rows in its result. */
  private void awaitMore()
      throws ExecutionException,
          InterruptedException,
          IOException,
          ClassNotFoundException,
          JobExecutionException {
    Optional<JobResult> result = job.result();
    if (result.isEmpty()) {
      Thread.sleep(POLL_MILLIS);
      return;
    }
    QueryJob.checkSuccess(result.get());
    ArrayList<byte[]> stored =
        result.get().toJobExecutionResult(getClass().getClassLoader()).getAccumulatorResult(RESULT);
    Tuple2<Long, CollectCoordinationResponse> last =
        CollectSinkFunction.deserializeAccumulatorResult(
            SerializedListAccumulator.deserializeList(stored, BytePrimitiveArraySerializer.INSTANCE)
                .get(0));
    buffer.dealWithResponse(last.f1, last.f0);
    ended = true;
  }

  private List<RowData> drain() {
    List<RowData> rows = new ArrayList<>();
    for (RowData row = buffer.next(); row != null; row = buffer.next()) {
      rows.add(row);
    }
    return rows;
  }

  private void handOver(boolean gaveRows) {
    if (tail == null) {
      return;
    }
    if (gaveRows || System.nanoTime() - notUpNanos > HANDOVER.toNanos()) {
      tail.close();
      tail = null;
    } else if (!job.isUp()) {
      notUpNanos = System.nanoTime();
    }
  }
}
