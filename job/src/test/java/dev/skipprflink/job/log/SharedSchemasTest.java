package dev.skipprflink.job.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.schema.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedSchemasTest {
  @TempDir Path dir;
  private HookedLog location;
  private TestWriter writer;

  @BeforeEach
  void start() {
    writer = new TestWriter(DiskLogLocation.at(dir));
    location = new HookedLog(writer.log.location());
  }

  @Test
  void theDecodersOfAnEpochFetchEachEntryOnceUntilTheLastCloses() {
    SharedSchemas first = open();
    try (SharedSchemas second = open()) {
      writer.commit("parcels");
      writer.log.evolveAll(naming("a"));

      assertThat(first.evolveAll(UnaryOperator.identity()).namespaces()).containsOnlyKeys("a");
      assertThat(second.schemas().namespaces()).isEmpty();
      first.close();
      first.close();
      open().close();
      assertThat(second.evolveAll(UnaryOperator.identity()).namespaces()).containsOnlyKeys("a");
      assertThat(second.hasRows("parcels")).isTrue();
      assertThat(location.fetched).containsExactly(1L, 2L, 3L);
    }

    open().close();
    assertThat(location.fetched).containsExactly(1L, 2L, 3L, 1L, 2L, 3L);
  }

  @Test
  void thoseWhoComeDuringAReadShareTheNextAndSoMissNothing() throws Exception {
    try (SharedSchemas early = open();
        SharedSchemas late = open();
        SharedSchemas later = open()) {
      List<FutureTask<Schemas>> reads =
          Stream.of(late, later)
              .map(each -> new FutureTask<>(() -> each.evolveAll(UnaryOperator.identity())))
              .toList();
      AtomicInteger polls = new AtomicInteger();
      location.beforeFloor =
          () -> {
            if (polls.incrementAndGet() == 1) {
              writer.log.evolveAll(naming("a"));
              reads.forEach(SharedSchemasTest::startUntilBlocked);
            }
          };

      assertThat(early.evolveAll(UnaryOperator.identity()).namespaces()).isEmpty();

      for (FutureTask<Schemas> read : reads) {
        assertThat(read.get().namespaces()).containsOnlyKeys("a");
      }
      assertThat(polls).hasValue(2);
    }
  }

  @Test
  void aChangeHoldsNobodyUpAndIsDecidedAgainAfterAnyEntry() {
    try (SharedSchemas slow = open();
        SharedSchemas quick = open()) {
      List<Boolean> hadRows = new ArrayList<>();

      Schemas result =
          slow.evolveAll(
              current -> {
                hadRows.add(slow.hasRows("parcels"));
                if (hadRows.size() == 1) {
                  CompletableFuture.runAsync(() -> quick.evolveAll(naming("a")))
                      .orTimeout(1, TimeUnit.MINUTES)
                      .join();
                } else if (hadRows.size() == 2) {
                  location.beforePut = () -> writer.commit("parcels");
                }
                return naming("b" + current.namespaces().size()).apply(current);
              });

      assertThat(hadRows).containsExactly(false, false, true);
      assertThat(result.namespaces()).containsOnlyKeys("a", "b1");
      assertThat(writer.log.refresh().schemas()).isEqualTo(result);
    }
  }

  @Test
  void aFailedOpeningKeepsNoFollower() {
    location.beforeFloor =
        () -> {
          throw new IOException("unplugged");
        };
    assertThatThrownBy(this::open).hasMessageContaining("unplugged");

    SharedSchemas.open(writer.log.location(), writer.epoch).close();
  }

  private SharedSchemas open() {
    return SharedSchemas.open(location, writer.epoch);
  }

  private static UnaryOperator<Schemas> naming(String namespace) {
    return all -> all.with(new Schemas(Map.of(), Map.of(), Map.of(namespace, namespace)));
  }

  private static void startUntilBlocked(Runnable read) {
    Thread thread = new Thread(read);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.BLOCKED) {
      LockSupport.parkNanos(100_000);
    }
  }
}
