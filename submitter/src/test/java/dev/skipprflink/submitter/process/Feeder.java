package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Adds a file to a depot again and again, so that ingest is never done on any machine. */
final class Feeder implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> feeding;
  private final Depot depot;

  Feeder(Depot depot, Duration pause) {
    this.depot = depot;
    feeding = timer.scheduleWithFixedDelay(depot::feed, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    boolean failed = feeding.isDone();
    timer.shutdown();
    try {
      assertThat(timer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    assertThat(failed).as("feeding %s failed", depot.directory).isFalse();
  }
}
