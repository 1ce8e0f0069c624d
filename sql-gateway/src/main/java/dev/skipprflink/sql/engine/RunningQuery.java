package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.flink.EmbeddedCluster;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** A query on a cluster of its own. Closing it stops both. */
public final class RunningQuery implements Split.Cursor {
  private final FlinkQuery query;
  private final EmbeddedCluster cluster;
  private final ResultChannel channel = ResultChannel.open();
  private RowType rowType;
  private CompletableFuture<JobResult> end;
  private Iterator<RowData> chunk = Collections.emptyIterator();

  private RunningQuery(FlinkQuery query, EmbeddedCluster cluster) {
    this.query = query;
    this.cluster = cluster;
  }

  public static RunningQuery start(
      FlinkQuery query, Map<TableName, PinnedTable> tables, Configuration flink) {
    Configuration settings = QuerySettings.of(flink, tables.values());
    RunningQuery running = new RunningQuery(query, new EmbeddedCluster(settings, 1));
    try {
      QueryPlan plan = new QueryPlan(query, tables, settings);
      running.rowType = plan.rowType();
      running.end =
          running.cluster.run(plan.job(new ResultSink(running.channel.id(), running.rowType)));
      return running;
    } catch (Throwable e) { // The planner throws errors and undeclared checked exceptions too.
      running.close();
      throw QueryFailures.explain(e, query);
    }
  }

  /** Flink's plan for the query. No cluster starts. */
  public static String explain(
      FlinkQuery query, Map<TableName, PinnedTable> tables, Configuration flink) {
    try {
      return new QueryPlan(query, tables, QuerySettings.of(flink, tables.values())).explain();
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
    cluster.close();
    channel.close();
  }

  /** Throws as soon as the job has failed, whatever rows are waiting. */
  private boolean hasSucceeded() {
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
            .orElseGet(() -> new SkipprException("The query was cancelled."));
  }
}
