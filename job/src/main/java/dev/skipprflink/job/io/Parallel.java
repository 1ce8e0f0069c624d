package dev.skipprflink.job.io;

import dev.skipprflink.config.TransientException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs steps that mostly wait for a disk or a network side by side, a few at a time. */
public final class Parallel {
  private static final int THREADS = 8;

  private Parallel() {}

  /**
   * The step's result for each item, in their order. The earliest item's failure is thrown, and
   * stops the steps after it. No step is still running when this returns or throws.
   */
  public static <K, V> Map<K, V> map(Collection<K> items, Function<K, V> step) {
    Map<K, V> results = new LinkedHashMap<>();
    if (items.size() < 2) {
      items.forEach(item -> results.put(item, step.apply(item)));
      return results;
    }
    ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(THREADS, items.size()), DaemonThreads.named("tables"));
    try {
      Map<K, Future<V>> running = new LinkedHashMap<>();
      items.forEach(item -> running.put(item, threads.submit(() -> step.apply(item))));
      running.forEach((item, result) -> results.put(item, await(result)));
      return results;
    } finally {
      stop(threads);
    }
  }

  public static <K> void forEach(Collection<K> items, Consumer<K> step) {
    map(
        items,
        item -> {
          step.accept(item);
          return item;
        });
  }

  private static <V> V await(Future<V> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TransientException("Interrupted while working on the sink's tables.", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  private static void stop(ExecutorService threads) {
    threads.shutdownNow();
    boolean interrupted = Thread.interrupted();
    while (!threads.isTerminated()) {
      try {
        threads.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
