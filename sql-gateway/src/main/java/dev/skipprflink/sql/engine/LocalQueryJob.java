package dev.skipprflink.sql.engine;

import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.data.RowData;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A query's job on a borrowed cluster in this process. Closing it gives the cluster back. */
final class LocalQueryJob implements QueryJob {
  private static final Logger LOG = LoggerFactory.getLogger(LocalQueryJob.class);
  private static final long STOP_SECONDS = 10;

  private final QueryClusters clusters;
  private final QueryClusters.Loan loan;
  private final ResultChannel channel = new ResultChannel();
  private final InProcess<ResultChannel> results = InProcess.share(channel, ResultChannel.class);
  private InProcess<LogTail> tail;
  private JobID job;
  private CompletableFuture<JobResult> end;

  LocalQueryJob(QueryClusters clusters, Configuration settings) {
    this.clusters = clusters;
    this.loan = clusters.borrow(settings);
  }

  @Override
  public ScannedTable scan(PinnedTable table) {
    return ScannedTable.of(table);
  }

  @Override
  public ScannedTable follow(LogTail followed) {
    tail = InProcess.share(followed, LogTail.class);
    return ScannedTable.of(tail);
  }

  @Override
  public void start(QueryPlan plan) {
    ResultSink sink = new ResultSink(results, plan.rowType(), tail != null);
    // Chained to the last operator, so that sorted rows stay in order.
    JobGraph graph =
        plan.job(rows -> rows.sinkTo(sink).name("result").setParallelism(rows.getParallelism()))
            .getJobGraph();
    job = graph.getJobID();
    end = loan.cluster().run(graph);
  }

  /** Throws as soon as the job has failed, whatever rows are waiting. */
  @Override
  public Optional<List<RowData>> take(Runnable check)
      throws ExecutionException, InterruptedException {
    check.run();
    while (!end.isDone()) {
      Optional<List<RowData>> chunk = channel.take();
      if (chunk.isPresent()) {
        return chunk;
      }
      check.run();
    }
    QueryJob.checkSuccess(end.get());
    return channel.takeLeft();
  }

  @Override
  public void close() {
    clusters.giveBack(loan, this::stop);
    results.close();
    if (tail != null) {
      tail.close();
    }
  }

  @Override
  public boolean hasRowsAtHand() {
    return !channel.isEmpty();
  }

  /** Whether the job is known to have ended, so that nothing reads the query's tables any more. */
  private boolean stop() {
    if (end == null) {
      return job == null;
    }
    try {
      if (!end.isDone()) {
        // It fails if the job ends first.
        loan.cluster()
            .flink()
            .cancelJob(job)
            .exceptionally(ended -> null)
            .get(STOP_SECONDS, TimeUnit.SECONDS);
      }
      end.get(STOP_SECONDS, TimeUnit.SECONDS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      LOG.info("The query did not stop, so its cluster will", e);
      return false;
    }
  }
}
