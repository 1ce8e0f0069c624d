package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.job.io.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A thread for each request under way. The JDK's server blocks one from a request's first byte, and
 * has no timeout but for the whole process. So a thread that has waited too long for its client is
 * interrupted, which closes the connection. With no thread free, the server closes it at once.
 */
final class ClientThreads implements Executor, AutoCloseable {
  static final int MAX_THREADS = 512;
  private static final long IDLE_SECONDS = 30;
  private static final ThreadLocal<Alarm> ALARM = new ThreadLocal<>();

  private final Duration patience;
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("rest"));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("rest-timeouts"));

  /** Interrupts the thread that set it, unless it has been stopped. */
  private final class Alarm {
    private final Thread thread = Thread.currentThread();
    private final Future<?> due =
        timer.schedule(this::ring, patience.toNanos(), TimeUnit.NANOSECONDS);
    private boolean stopped;

    private synchronized void ring() {
      if (!stopped) {
        thread.interrupt();
      }
    }

    synchronized void stop() {
      stopped = true;
      due.cancel(false);
      Thread.interrupted();
    }
  }

  ClientThreads(Duration patience) {
    this.patience = patience;
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable request) {
    pool.execute(
        () -> {
          ALARM.set(new Alarm());
          try {
            request.run();
          } finally {
            ALARM.get().stop();
            ALARM.remove();
          }
        });
  }

  /** Gives this thread's client the whole time again, for its next step. */
  void renewPatience() {
    ALARM.get().stop();
    ALARM.set(new Alarm());
  }

  /** Runs the server's own work, which an interrupt must never cut short. */
  <T> T unhurried(Supplier<T> work) {
    ALARM.get().stop();
    try {
      return work.get();
    } finally {
      ALARM.set(new Alarm());
    }
  }

  /** Takes no more requests. Each thread, the timer's too, ends once it is idle. */
  @Override
  public void close() {
    pool.shutdown();
  }
}
