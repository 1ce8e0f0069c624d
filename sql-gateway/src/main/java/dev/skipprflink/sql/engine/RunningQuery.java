package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A query on a borrowed cluster. Closing it stops the job, and gives the cluster back. */
public final class RunningQuery implements Split.Cursor {
  private static final Logger LOG = LoggerFactory.getLogger(RunningQuery.class);
  private static final String CANCELLED = "The query was cancelled.";
  private static final long STOP_SECONDS = 10;

  private final FlinkQuery query;
  private final QueryClusters clusters;
  private final QueryClusters.Loan loan;
  private final BooleanSupplier cancelled;
  private final Configuration settings;
  private final ResultChannel channel = new ResultChannel();
  private final InProcess<ResultChannel> results = InProcess.share(channel, ResultChannel.class);
  private InProcess<LogTail> tail;
  private RowType rowType;
  private JobID job;
  private CompletableFuture<JobResult> end;
  private Iterator<RowData> chunk = Collections.emptyIterator();

  private RunningQuery(
      FlinkQuery query, QueryClusters clusters, Configuration settings, BooleanSupplier cancelled) {
    this.query = query;
    this.clusters = clusters;
    this.settings = settings;
    this.loan = clusters.borrow(settings);
    this.cancelled = cancelled;
  }

  /** Once {@code cancelled} holds, asking for a row fails. */
  public static RunningQuery start(
      FlinkQuery query,
      Map<TableName, PinnedTable> tables,
      Configuration flink,
      QueryClusters clusters,
      BooleanSupplier cancelled) {
    return new RunningQuery(query, clusters, QuerySettings.of(flink, tables.values()), cancelled)
        .submit(ScannedTable.of(tables));
  }

  /** A streaming job, whose one table is the tail. The caller closes that, after the job. */
  public static RunningQuery follow(
      FlinkQuery query,
      TableName table,
      LogTail tail,
      Configuration flink,
      QueryClusters clusters,
      BooleanSupplier cancelled) {
    RunningQuery running =
        new RunningQuery(query, clusters, QuerySettings.ofStream(flink), cancelled);
    running.tail = InProcess.share(tail, LogTail.class);
    return running.submit(Map.of(table, ScannedTable.of(running.tail)));
  }

  private RunningQuery submit(Map<TableName, ScannedTable> tables) {
    try {
      QueryPlan plan = new QueryPlan(query, tables, settings);
      rowType = plan.rowType();
      JobGraph graph = plan.job(new ResultSink(results, rowType, tail != null));
      job = graph.getJobID();
      end = loan.cluster().run(graph);
      return this;
    } catch (Throwable e) { // The planner throws errors and undeclared checked exceptions too.
      close();
      throw QueryFailures.explain(e, query);
    }
  }

  /** Flink's plan for the query. No cluster starts. */
  public static String explain(
      FlinkQuery query, Map<TableName, PinnedTable> tables, Configuration flink) {
    try {
      return Explanation.of(query, tables, QuerySettings.of(flink, tables.values()));
    } catch (Throwable e) {
      throw QueryFailures.explain(e, query);
    }
  }

  /** The columns that the query would give. It is checked, but no cluster starts. */
  public static RowType describe(
      FlinkQuery query, Map<TableName, PinnedTable> tables, Configuration flink) {
    try {
      return new QueryPlan(query, ScannedTable.of(tables), QuerySettings.of(flink, tables.values()))
          .rowType();
    } catch (Throwable e) {
      throw QueryFailures.explain(e, query);
    }
  }

  public RowType rowType() {
    return rowType;
  }

  @Override
  public RowData next() {
    try {
      while (!chunk.hasNext()) {
        Optional<List<RowData>> taken = channel.take(this::hasSucceeded);
        if (taken.isEmpty()) {
          return null;
        }
        chunk = taken.get().iterator();
      }
      return chunk.next();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SkipprException("The query was interrupted.", e);
    }
  }

  @Override
  public void close() {
    clusters.giveBack(loan, this::stopJob);
    results.close();
    if (tail != null) {
      tail.close();
    }
  }

  /** Whether the job is known to have ended, so that nothing reads the query's tables any more. */
  private boolean stopJob() {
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

  /** Throws as soon as the job has failed, whatever rows are waiting. */
  private boolean hasSucceeded() {
    if (cancelled.getAsBoolean()) {
      throw new SkipprException(CANCELLED);
    }
    if (!end.isDone()) {
      return false;
    }
    Throwable failure =
        end.handle((result, lost) -> lost != null ? lost : failureOf(result)).join();
    if (failure != null) {
      throw QueryFailures.explain(failure, query);
    }
    return true;
  }

  private static Throwable failureOf(JobResult result) {
    return result.isSuccess()
        ? null
        : result
            .getSerializedThrowable()
            .map(failure -> failure.deserializeError(RunningQuery.class.getClassLoader()))
            .orElseGet(() -> new SkipprException(CANCELLED));
  }
}
