package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.sql.engine.QueryClusters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.flight.CallStatus;

/**
 * Runs a few queries at once, each on a warm cluster of its own, and has the others wait in the
 * order of their coming.
 */
final class Lanes implements AutoCloseable {
  /** A cluster remembers every job that it ran, so it is replaced after this many. */
  private static final int QUERIES_PER_CLUSTER = 200;

  private static final long POLL_MILLIS = 50;

  private static final class Lane {
    final QueryClusters clusters = new QueryClusters();
    int queries;
  }

  private final List<Lane> all;
  private final int maxWaiting;

  /** The one that was used last comes first, so no cluster starts while a warm one is free. */
  private final Deque<Lane> free;

  private final Deque<Thread> waiting = new ArrayDeque<>();

  Lanes(int running, int maxWaiting) {
    this.all = Stream.generate(Lane::new).limit(running).toList();
    this.free = new ArrayDeque<>(all);
    this.maxWaiting = maxWaiting;
  }

  /** {@code check} is run while the query waits, and throws if it is no longer wanted. */
  void run(Runnable check, Consumer<QueryClusters> query) throws InterruptedException {
    Lane lane = take(check);
    try {
      lane.clusters.keepWarm();
      query.accept(lane.clusters);
    } finally {
      try {
        if (++lane.queries % QUERIES_PER_CLUSTER == 0) {
          lane.clusters.close();
        }
      } finally {
        giveBack(lane);
      }
    }
  }

  @Override
  public void close() {
    all.forEach(lane -> lane.clusters.close());
  }

  private synchronized Lane take(Runnable check) throws InterruptedException {
    if (waiting.size() >= maxWaiting + free.size()) {
      throw Statuses.of(
          CallStatus.RESOURCE_EXHAUSTED,
          "The server is busy: "
              + all.size()
              + " queries run, and "
              + maxWaiting
              + " wait. Try again later.");
    }
    waiting.add(Thread.currentThread());
    try {
      check.run();
      while (free.isEmpty() || !Thread.currentThread().equals(waiting.peek())) {
        wait(POLL_MILLIS);
        check.run();
      }
      return free.pop();
    } finally {
      waiting.remove(Thread.currentThread());
      notifyAll();
    }
  }

  private synchronized void giveBack(Lane lane) {
    free.push(lane);
    notifyAll();
  }
}
