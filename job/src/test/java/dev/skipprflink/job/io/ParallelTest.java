package dev.skipprflink.job.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.TransientException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void resultsKeepTheOrderOfTheItems() {
    List<Integer> items = IntStream.range(0, 50).map(n -> 50 - n).boxed().toList();

    assertThat(Parallel.map(items, n -> -n).values())
        .containsExactlyElementsOf(items.stream().map(n -> -n).toList());
  }

  @Test
  void aFailureIsThrownAsItIsOnceTheOtherStepsHaveStopped() {
    Semaphore started = new Semaphore(0);
    AtomicBoolean stopped = new AtomicBoolean();
    RuntimeException failure = new TransientException("The disk is full.");

    assertThatThrownBy(
            () ->
                Parallel.forEach(
                    List.of("fails", "waits"),
                    item -> {
                      if (item.equals("fails")) {
                        started.acquireUninterruptibly();
                        throw failure;
                      }
                      started.release();
                      try {
                        new CountDownLatch(1).await();
                      } catch (InterruptedException e) {
                        stopped.set(true);
                      }
                    }))
        .isSameAs(failure);
    assertThat(stopped).isTrue();
  }
}
