package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.io.DaemonThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class HttpServerIT {
  private static final int CLIENTS = 6;
  private static final int ROWS_PER_REQUEST = 5;

  @TempDir Path dir;
  private final Map<Long, Integer> statuses = new ConcurrentHashMap<>();
  private final AtomicLong requests = new AtomicLong();
  private Poster poster;
  private SourcePipeline test;

  @BeforeEach
  void configure() throws IOException {
    poster = new Poster();
    test =
        new SourcePipeline(
            dir,
            "HttpServer: {listen_address: '"
                + poster.address()
                + "', path: /events, auth_token: '${TOKEN}'}",
            "TOKEN=" + Poster.TOKEN + "\nSKIPPR_RUNTIME_ONCE_IDLE_TIMEOUT_SECONDS=2\n");
  }

  @Test
  void eachRequestAnswered200IsInTheLogOnceThroughFailovers() throws Exception {
    CompletableFuture<Void> sync = test.sync(false);
    List<Thread> clients = postUntilTheEndOf(sync);
    try {
      awaitMoreCommitted(sync);
      for (Faults.Step step :
          EnumSet.range(Faults.Step.SEGMENT_CREATED, Faults.Step.ENTRY_APPENDED)) {
        Faults.plan(step, Faults.Reach.TASK);
        TestPipeline.await(() -> sync.isDone() || Faults.hasStruck());
        awaitMoreCommitted(sync);
      }
    } finally {
      test.stop(sync);
    }

    Set<Long> landed = landedWholeAndOnce(clients);
    assertThat(landed).containsAll(committed());
    assertThat(statuses.values()).contains(503).isSubsetOf(200, 503, Poster.NO_ANSWER);
    assertThat(test.state().epoch().attempt()).isGreaterThan(4);
    assertThat(test.state().positions()).containsOnlyKeys("http_server");
    assertThat(test.state().positions().get("http_server").spans()).hasSize(1);
    assertThat(test.jobGraph()).contains("TOKEN").doesNotContain(Poster.TOKEN);
  }

  @Test
  void aGracefulStopConfirmsExactlyWhatItCommitted() throws Exception {
    CompletableFuture<Void> sync = test.sync(false);
    List<Thread> clients = postUntilTheEndOf(sync);
    awaitMoreCommitted(sync);
    test.stop(sync);

    assertThat(landedWholeAndOnce(clients)).isEqualTo(committed());
  }

  @Test
  void underOnceSilenceEndsTheRun() throws Exception {
    CompletableFuture<Void> sync = test.sync(true);
    poster.awaitServer(sync);

    for (int id = 0; id < 3; id++) {
      assertThat(poster.post("{\"id\":\n" + SourcePipeline.rows(id, id + 1))).isEqualTo(200);
      assertThat(test.ids()).isEqualTo(SourcePipeline.ids(0, id + 1));
    }
    assertThat(poster.post("PAR1\u0015 with no footer")).isEqualTo(400);
    sync.join();

    assertThat(test.deadletters("offset_pos")).hasSize(3).doesNotHaveDuplicates();
  }

  private List<Thread> postUntilTheEndOf(CompletableFuture<Void> sync) {
    Runnable client =
        () -> {
          while (!sync.isDone()) {
            long number = requests.getAndIncrement();
            int status =
                poster.post(
                    SourcePipeline.rows(
                        number * ROWS_PER_REQUEST, (number + 1) * ROWS_PER_REQUEST));
            statuses.put(number, status);
            LockSupport.parkNanos(status == 200 ? number % 7 * 1_000_000 : 20_000_000);
          }
        };
    List<Thread> clients =
        Stream.generate(() -> DaemonThreads.named("client").newThread(client))
            .limit(CLIENTS)
            .toList();
    clients.forEach(Thread::start);
    return clients;
  }

  private void awaitMoreCommitted(CompletableFuture<Void> sync) throws InterruptedException {
    int enough = committed().size() + 3 * CLIENTS;
    TestPipeline.await(() -> sync.isDone() || committed().size() >= enough);
  }

  private Set<Long> committed() {
    return statuses.keySet().stream()
        .filter(number -> statuses.get(number) == 200)
        .collect(Collectors.toSet());
  }

  /** The numbers of the requests in the log, once the clients have had their last answers. */
  private Set<Long> landedWholeAndOnce(List<Thread> clients) throws InterruptedException {
    for (Thread client : clients) {
      client.join();
    }
    List<Object> ids = test.ids();
    Set<Long> landed =
        ids.stream().map(id -> (Long) id / ROWS_PER_REQUEST).collect(Collectors.toSet());
    assertThat(ids).doesNotHaveDuplicates().hasSize(landed.size() * ROWS_PER_REQUEST);
    return landed;
  }
}
