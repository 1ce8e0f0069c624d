package dev.skipprflink.sql;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.StreamQuery;
import dev.skipprflink.sql.dialect.TableName;
import dev.skipprflink.sql.engine.QueryClusters;
import dev.skipprflink.sql.engine.RunningQuery;
import dev.skipprflink.sql.result.JavaValues;
import dev.skipprflink.sql.table.LogTail;
import dev.skipprflink.sql.table.StatementTables;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;

/** A running STREAM. Its limit and a cancellation both end its rows without an error. */
final class Streaming {
  private final RunningQuery running;
  private final Function<RowData, List<Object>> values;
  private final BooleanSupplier cancelled;
  private long wanted;

  private Streaming(RunningQuery running, long limit, BooleanSupplier cancelled) {
    this.running = running;
    this.values = JavaValues.row(running.rowType());
    this.cancelled = cancelled;
    this.wanted = limit;
  }

  /** Its place in the log is fixed before Flink plans it, so no row of those seconds is missed. */
  static QueryResult start(
      StreamQuery stream,
      StatementTables tables,
      Configuration flink,
      QueryClusters clusters,
      BooleanSupplier cancelled) {
    TableName table = tables.resolve(stream.table());
    LogTail tail = tables.follow(table);
    RunningQuery running = null;
    try {
      FlinkQuery query = stream.query(tail.changeColumn()).translate(tables);
      running = RunningQuery.follow(query, table, tail, flink, clusters, cancelled);
      Streaming rows = new Streaming(running, stream.limit(), cancelled);
      return new QueryResult(
              query.header(running.rowType().getFieldNames()),
              Optional.of(QueryResult.WalPin.LIVE),
              rows::next,
              () -> stop(rows.running, tail))
          .typed(running.rowType())
          .streamed(running::hasRowAtHand);
    } catch (RuntimeException | Error e) {
      stop(running, tail);
      throw e;
    }
  }

  private static void stop(RunningQuery running, LogTail tail) {
    try (tail) {
      if (running != null) {
        running.close();
      }
    }
  }

  private List<Object> next() {
    try {
      RowData row = wanted-- > 0 ? running.next() : null;
      return row == null ? null : values.apply(row);
    } catch (SkipprException e) {
      if (cancelled.getAsBoolean()) {
        return null;
      }
      throw e;
    }
  }
}
