package dev.skipprflink.job.delivery;

import dev.skipprflink.job.change.Removal;
import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.flink.BarrierOperator;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Reclaimer;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.metrics.TaskTraffic;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits each table's ranges in order, once all their parts are here, and then reclaims them.
 * Tables that are ready together are committed side by side, and reclaimed in one entry. It trusts
 * nothing that it remembers: the destination checks the marker inside the commit.
 */
final class TableCommitter extends BarrierOperator<WrittenPart, CommittedTable> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(TableCommitter.class);
  private static final long RECLAIM_RETRY_MILLIS = 5_000;

  /** How long a range waits for those of other tables, which may be right behind it. */
  private static final long GATHER_MILLIS = 20;

  private final Pipeline pipeline;
  private final LogLocation location;
  private final Routes routes;

  private transient Reclaimer reclaimer;
  private transient RefusedRows refused;
  private transient boolean gathering;

  /** A permit for each change that may be folded at a time, over all tables. */
  private transient Semaphore folding;

  private transient Map<String, Inbox> inboxes;

  /** Per table, the parts of each range that can be committed now. */
  private transient Map<String, List<List<WrittenPart>>> ready;

  /** Per table, how far it is delivered, while a reader's pin keeps that from being reclaimed. */
  private transient Map<String, Long> unreclaimed;

  TableCommitter(Pipeline pipeline, JobFailures failures) {
    super(failures);
    this.pipeline = pipeline;
    this.location = pipeline.log();
    this.routes = pipeline.routes();
  }

  @Override
  public void open() throws Exception {
    super.open();
    inboxes = new HashMap<>();
    folding = new Semaphore(RangePlanner.MAX_CHANGES, true);
    ready = new LinkedHashMap<>();
    unreclaimed = new HashMap<>();
    failures.run(
        () -> {
          Log log = Log.open(location);
          reclaimer = new Reclaimer(log, Clock.systemUTC());
          refused = new RefusedRows(pipeline, log);
          unreclaimed.putAll(Delivered.through(Delivered.readHeld(log, routes)));
        });
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(time -> failures.run(this::flush), 0, RECLAIM_RETRY_MILLIS);
  }

  @Override
  protected void process(WrittenPart part) {
    Inbox inbox = inboxes.computeIfAbsent(part.range().table(), table -> new Inbox());
    inbox.add(part);
    for (List<WrittenPart> parts = inbox.takeNext(); !parts.isEmpty(); parts = inbox.takeNext()) {
      gather();
      ready.computeIfAbsent(part.range().table(), table -> new ArrayList<>()).add(parts);
    }
  }

  /** One timer at a time: a second would fall due during a flush, and cut the next one short. */
  private void gather() {
    if (gathering) {
      return;
    }
    gathering = true;
    ProcessingTimeService timers = getProcessingTimeService();
    var unused =
        timers.registerTimer(
            timers.getCurrentProcessingTime() + GATHER_MILLIS,
            time -> {
              gathering = false;
              failures.run(this::flush);
            });
  }

  /** Returns how far the table is delivered now. */
  private long commitReady(String table) {
    long through = 0;
    for (List<WrittenPart> parts : ready.get(table)) {
      Range range = parts.get(0).range();
      int changes = (int) Math.min(range.keysToFold(), RangePlanner.MAX_CHANGES);
      folding.acquireUninterruptibly(changes);
      try {
        commit(range, parts.stream().map(WrittenPart::receipt).toList());
      } finally {
        folding.release(changes);
      }
      through = range.to().entry().number();
    }
    return through;
  }

  private void commit(Range range, List<String> receipts) {
    Destination destination = routes.sinkOf(range.table());
    long startNanos = System.nanoTime();
    Removal removal;
    try {
      removal = range.removal(location);
    } catch (DamagedException e) {
      throw range.explain(e, range.changes().tail().slices().get(0), location, routes);
    }
    destination.commit(
        range.table(), Optional.ofNullable(range.from()), range.to(), receipts, removal);
    LOG.info(
        "Delivered {} through entry {} in {} ms",
        destination.describe(range.table()),
        range.to().entry().number(),
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
  }

  @Override
  protected void flush() {
    unreclaimed.putAll(Parallel.map(ready.keySet(), this::commitReady));
    ready.forEach(
        (table, ranges) ->
            emit(new CommittedTable(table, ranges.get(0).get(0).range().from() == null)));
    ready.values().stream()
        .flatMap(List::stream)
        .flatMap(List::stream)
        .forEach(part -> TaskTraffic.sent(this, part.volume()));
    if (!ready.isEmpty()) {
      refused.collectBesideTheWriter();
    }
    ready.clear();
    if (!unreclaimed.isEmpty()) {
      unreclaimed.keySet().retainAll(reclaimer.reclaim(unreclaimed));
    }
  }

  /** One table's parts that wait for the rest of their range, or for the range before. */
  private static final class Inbox {
    private final Map<Long, Map<Integer, WrittenPart>> bySequence = new HashMap<>();
    private long next;

    void add(WrittenPart part) {
      bySequence
          .computeIfAbsent(part.range().sequence(), sequence -> new TreeMap<>())
          .put(part.number(), part);
    }

    /** The parts of the next range if all are here, or else none. */
    List<WrittenPart> takeNext() {
      List<WrittenPart> parts = List.copyOf(bySequence.getOrDefault(next, Map.of()).values());
      if (parts.isEmpty() || parts.size() < parts.get(0).range().parts()) {
        return List.of();
      }
      bySequence.remove(next++);
      return parts;
    }
  }
}
