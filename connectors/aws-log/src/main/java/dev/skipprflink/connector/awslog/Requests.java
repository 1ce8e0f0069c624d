package dev.skipprflink.connector.awslog;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.aws.AwsFailures;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.io.ServiceException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** How the stores send requests. Every failure becomes an {@link IOException}. */
final class Requests {
  private static final int AT_ONCE = 8;
  private static final ExecutorService THREADS = DaemonThreads.pool("log-requests");

  /** One or more requests. */
  interface Call<T> {
    T send() throws IOException;
  }

  /** A request about one of many items. */
  interface Step<K, V> {
    V send(K item) throws IOException;
  }

  private Requests() {}

  /** {@code action} and {@code permission} are those of {@link AwsFailures#cannot}. */
  static <T> T send(String action, String permission, Call<T> call) throws IOException {
    try {
      return call.send();
    } catch (SdkException e) {
      throw new ServiceException(AwsFailures.cannot(action, permission, e));
    } catch (SkipprException e) {
      throw new ServiceException(e);
    }
  }

  static String code(AwsServiceException refusal) {
    return refusal.awsErrorDetails() == null
        ? ""
        : Objects.requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
  }

  /** If so, a failed condition may be the work of the request's own earlier attempt. */
  static boolean wasRepeated(SdkException failure) {
    return failure.numAttempts() == null || failure.numAttempts() > 1;
  }

  static <T> Future<T> start(Call<T> call) {
    return THREADS.submit(call::send);
  }

  static <T> T await(Future<T> reply) throws IOException {
    try {
      return reply.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  /** The replies in the order of the items, with a few requests under way at a time. */
  static <K, V> List<V> each(Collection<K> items, Step<K, V> step) throws IOException {
    List<V> replies = new ArrayList<>();
    Deque<Future<V>> underWay = new ArrayDeque<>();
    for (K item : items) {
      if (underWay.size() == AT_ONCE) {
        replies.add(await(underWay.remove()));
      }
      underWay.add(start(() -> step.send(item)));
    }
    for (Future<V> reply : underWay) {
      replies.add(await(reply));
    }
    return replies;
  }

  /** Waits before another attempt: longer each time, and not as long as a rival does. */
  static void backOff(int attempt) throws IOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(10L << Math.min(attempt, 7)));
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new ServiceException(new TransientException("Interrupted while using the log."));
  }
}
