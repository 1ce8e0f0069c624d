package dev.skipprflink.sql.engine;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.PinnedTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** A query whose job runs, in this process or on a cluster. Closing it stops the job. */
public final class RunningQuery implements Split.Cursor {
  private final FlinkQuery query;
  private final Configuration settings;
  private final QueryJob job;
  private final BooleanSupplier cancelled;
  private RowType rowType;
  private Iterator<RowData> chunk = Collections.emptyIterator();

  private RunningQuery(
      FlinkQuery query, QueryClusters clusters, Configuration settings, BooleanSupplier cancelled) {
    this.query = query;
    this.settings = settings;
    this.job = clusters.job(settings);
    this.cancelled = cancelled;
  }

  /** Once {@code cancelled} holds, asking for a row fails. */
  public static RunningQuery start(
      FlinkQuery query,
      Map<TableName, PinnedTable> tables,
      Configuration flink,
      QueryClusters clusters,
      BooleanSupplier cancelled) {
    RunningQuery running =
        new RunningQuery(query, clusters, QuerySettings.of(flink, tables.values()), cancelled);
    Map<TableName, ScannedTable> scanned = new HashMap<>();
    tables.forEach((name, table) -> scanned.put(name, running.job.scan(table)));
    return running.submit(scanned);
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
    return running.submit(Map.of(table, running.job.follow(tail)));
  }

  private RunningQuery submit(Map<TableName, ScannedTable> tables) {
    try {
      QueryPlan plan = new QueryPlan(query, tables, settings);
      rowType = plan.rowType();
      job.start(plan);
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

  public boolean hasRowAtHand() {
    return chunk.hasNext() || job.hasRowsAtHand();
  }

  public RowType rowType() {
    return rowType;
  }

  @Override
  public RowData next() {
    try {
      while (!chunk.hasNext()) {
        Optional<List<RowData>> taken = job.take(this::checkWanted);
        if (taken.isEmpty()) {
          return null;
        }
        chunk = taken.get().iterator();
      }
      return chunk.next();
    } catch (ExecutionException e) {
      throw QueryFailures.explain(e.getCause(), query);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SkipprException("The query was interrupted.", e);
    }
  }

  @Override
  public void close() {
    job.close();
  }

  private void checkWanted() {
    if (cancelled.getAsBoolean()) {
      throw new SkipprException(QueryJob.CANCELLED);
    }
  }
}
