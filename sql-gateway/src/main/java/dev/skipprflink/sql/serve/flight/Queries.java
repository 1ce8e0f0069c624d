package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.sql.dialect.FlinkQuery;
import dev.skipprflink.sql.dialect.Query;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.engine.QueryClusters;
import dev.skipprflink.sql.engine.RunningQuery;
import dev.skipprflink.sql.export.ArrowBatches;
import dev.skipprflink.sql.result.JavaValues;
import dev.skipprflink.sql.scan.FlinkTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.iceberg.catalog.Namespace;

/** Tells the columns of statements, and runs them. Only a statement that runs holds anything. */
final class Queries implements AutoCloseable {
  private static final long STOP_SECONDS = 30;

  /** The result of a statement that needs no job. Its values are text. */
  private record Listing(List<String> header, Supplier<List<List<Object>>> rows) {
    ArrowBatches batches() {
      return new ArrowBatches(header, Collections.nCopies(header.size(), VarCharType.STRING_TYPE));
    }
  }

  private final Supplier<LakeTables> lake;
  private final Configuration flink;
  private final QueryLimits limits;
  private final Lanes lanes;
  private final Semaphore planners;
  private final Set<ResultStream> streams = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("flight-result"));
  private volatile boolean closed;

  Queries(Supplier<LakeTables> lake, Configuration flink, QueryLimits limits) {
    this.lake = lake;
    this.flink = flink;
    this.limits = limits;
    this.lanes = new Lanes(limits.running(), limits.waiting());
    this.planners = new Semaphore(limits.running(), true);
  }

  /** Checks the statement against the tables as they are now. */
  Schema schema(String sql) {
    Statement statement = ReadOnlySql.parse(sql);
    if (!(statement instanceof Statement.Select select)) {
      return listing(statement).batches().schema();
    }
    return planning(
        tables -> {
          FlinkQuery query = tables.translate(select.query());
          return batches(query, RunningQuery.describe(query, tables.pinned(), flink)).schema();
        });
  }

  /** Returns at once. The client hears of the end when the job and the pins are gone. */
  void start(QueryTicket ticket, ServerStreamListener client) {
    ResultStream stream = new ResultStream(ticket, client, limits.stall());
    streams.add(stream);
    if (closed) {
      throw stopping();
    }
    threads.execute(
        () -> {
          try {
            run(stream);
            stream.complete();
          } catch (InterruptedException | RuntimeException | Error e) { // Else it would hang.
            stream.fail(e);
          } finally {
            streams.remove(stream);
          }
        });
  }

  /** Whether a statement with this ticket runs or waits. */
  boolean cancel(UUID ticket) {
    List<ResultStream> found =
        streams.stream().filter(stream -> stream.ticket().id().equals(ticket)).toList();
    found.forEach(ResultStream::cancel);
    return !found.isEmpty();
  }

  @Override
  public void close() {
    closed = true;
    streams.forEach(stream -> stream.stop(stopping()));
    threads.shutdown();
    try {
      threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    lanes.close();
  }

  private void run(ResultStream stream) throws InterruptedException {
    Statement statement = ReadOnlySql.parse(stream.ticket().sql());
    if (statement instanceof Statement.Select select) {
      lanes.run(stream::check, clusters -> select(select.query(), clusters, stream));
    } else {
      Listing listing = listing(statement);
      stream.send(listing.batches(), listing.rows().get().iterator());
    }
  }

  private void select(Query typed, QueryClusters clusters, ResultStream stream) {
    try (LakeTables tables = lake.get()) {
      FlinkQuery query = tables.translate(typed);
      try (RunningQuery running =
          RunningQuery.start(query, tables.pinned(), flink, clusters, stream::isStopped)) {
        stream.send(
            batches(query, running.rowType()),
            Stream.generate(running::next)
                .takeWhile(Objects::nonNull)
                .map(JavaValues.row(running.rowType()))
                .iterator());
      }
    }
  }

  private Listing listing(Statement statement) {
    if (statement instanceof Statement.ShowTables show) {
      return new Listing(List.of("namespace", "table"), () -> tables(show));
    } else if (statement instanceof Statement.Describe describe) {
      return new Listing(List.of("name", "type"), () -> columns(describe));
    } else if (statement instanceof Statement.Explain explain) {
      return new Listing(List.of("plan"), () -> planning(tables -> plan(explain.query(), tables)));
    }
    throw Statuses.readOnly("this statement");
  }

  private List<List<Object>> tables(Statement.ShowTables show) {
    try (LakeTables tables = lake.get()) {
      LakeNames names = tables.names();
      Collection<Namespace> namespaces =
          show.pipeline().isPresent()
              ? List.of(names.namespace(show.pipeline().get()))
              : names.namespaces().values();
      List<List<Object>> rows = new ArrayList<>();
      for (Namespace namespace : namespaces) {
        names.tables(namespace).forEach(table -> rows.add(List.of(namespace.toString(), table)));
      }
      return rows;
    }
  }

  private List<List<Object>> columns(Statement.Describe describe) {
    try (LakeTables tables = lake.get()) {
      return tables.columns(tables.names().table(describe.table())).stream()
          .map(column -> List.<Object>of(column.name(), FlinkTypes.of(column).toString()))
          .toList();
    }
  }

  private List<List<Object>> plan(Query query, LakeTables tables) {
    String plan = RunningQuery.explain(tables.translate(query), tables.pinned(), flink);
    return plan.lines().map(List::<Object>of).toList();
  }

  /** A planner takes much memory, so few work at once. None ever waits for a client. */
  private <T> T planning(Function<LakeTables, T> work) {
    planners.acquireUninterruptibly();
    try (LakeTables tables = lake.get()) {
      return work.apply(tables);
    } finally {
      planners.release();
    }
  }

  private static ArrowBatches batches(FlinkQuery query, RowType type) {
    return new ArrowBatches(query.header(type.getFieldNames()), type.getChildren());
  }

  private static FlightRuntimeException stopping() {
    return Statuses.of(CallStatus.UNAVAILABLE, "The server is stopping.");
  }
}
