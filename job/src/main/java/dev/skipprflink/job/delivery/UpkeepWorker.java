package dev.skipprflink.job.delivery;

import dev.skipprflink.job.connector.Destination;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.connector.Upkeep;
import dev.skipprflink.job.flink.JobFailures;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.io.Parallel;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives tables their upkeep, on a thread of its own. Only a commit asks for it, so an idle pipeline
 * does none. A failure is a warning.
 */
final class UpkeepWorker implements AutoCloseable {
  static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(10);

  private static final Logger LOG = LoggerFactory.getLogger(UpkeepWorker.class);

  /** An interrupt may cut a commit short, so work first gets this long to stop by itself. */
  private static final Duration STOP_GRACE = Duration.ofSeconds(3);

  private final Routes routes;
  private final Clock clock;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(DaemonThreads.named("upkeep"));
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();
  private final Map<String, Optional<Upkeep>> upkeeps = new ConcurrentHashMap<>();
  private final Map<String, Long> pausedUntilMillis = new ConcurrentHashMap<>();
  private volatile boolean cancelled;

  UpkeepWorker(Routes routes, Clock clock) {
    this.routes = routes;
    this.clock = clock;
  }

  /** Returns at once. Requests for a table that still waits for its turn count as one. */
  void request(String table) {
    if (waiting.add(table)) {
      thread.execute(() -> drain(Optional.empty()));
    }
  }

  /** Does the upkeep of a run that is about to end, and waits for it. */
  void finish(Set<String> tables, long startedMillis) {
    waiting.addAll(tables);
    drain(Optional.of(new Upkeep.Ending(startedMillis, clock.millis())));
  }

  @Override
  public void close() {
    cancelled = true;
    thread.shutdown();
    try {
      thread.awaitTermination(STOP_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.shutdownNow();
  }

  private void drain(Optional<Upkeep.Ending> ending) {
    Upkeep.Turn turn =
        new Upkeep.Turn(clock, () -> cancelled || Thread.currentThread().isInterrupted(), ending);
    while (!waiting.isEmpty() && !turn.cancelled().getAsBoolean()) {
      List<String> tables = new ArrayList<>(waiting);
      tables.forEach(waiting::remove);
      // Where time runs out, it must not always be the same tables that go without.
      Collections.shuffle(tables);
      Parallel.forEach(tables, table -> tend(table, turn));
    }
  }

  private void tend(String table, Upkeep.Turn turn) {
    if (cancelled || clock.millis() < pausedUntilMillis.getOrDefault(table, Long.MIN_VALUE)) {
      return;
    }
    Destination destination = routes.sinkOf(table);
    try {
      Optional<Upkeep> upkeep = upkeeps.computeIfAbsent(table, destination::upkeep);
      if (upkeep.isPresent() && upkeep.get().run(turn)) {
        waiting.add(table);
      }
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      LOG.debug("The upkeep of {} stopped", table, e);
      if (!turn.cancelled().getAsBoolean()) {
        pausedUntilMillis.put(table, clock.millis() + PAUSE_AFTER_FAILURE.toMillis());
        LOG.warn(
            "The upkeep of {} failed, and will be tried again after a later delivery. No row is affected. {}",
            destination.describe(table),
            JobFailures.explain(e).map(Throwable::getMessage).orElseGet(e::toString));
      }
    }
  }
}
