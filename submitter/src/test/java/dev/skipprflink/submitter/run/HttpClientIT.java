package dev.skipprflink.submitter.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(90)
class HttpClientIT {
  /** Several chunks, which take longer to decode than a checkpoint takes to come. */
  private static final int MANY = 300_000;

  @TempDir Path dir;
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"SEGMENT_SYNCED, 2", "BEFORE_ENTRY_APPENDED, 2", "ENTRY_APPENDED, 1"})
  void aResponseLandsOnceThroughAFailover(Faults.Step step, int sent) throws IOException {
    SourcePipeline test = serve("", request -> SourcePipeline.rows(0, MANY));
    Faults.plan(step, Faults.Reach.TASK);

    test.sync(true).join();

    assertThat(Faults.hasStruck()).isTrue();
    assertThat(test.state().table("http").commitsAfter(0)).hasSize(1);
    assertThat(test.ids()).isEqualTo(SourcePipeline.ids(0, MANY));
    assertThat(requests.get()).isBetween(sent, 2);
  }

  @Test
  void eachRunSendsOneRequestAndKeepsItsSecrets() throws IOException {
    SourcePipeline test =
        serve(
            ", scrape_interval_seconds: 1",
            request ->
                request == 1 ? null : "{\"id\":\n" + SourcePipeline.rows(request, request + 1));

    test.sync(true).join();
    assertThatThrownBy(test.sync(true)::join)
        .hasMessageContaining("GET ${URL} answered with status 500");
    test.sync(true).join();

    assertThat(test.ids()).containsExactly(0L, 2L);
    assertThat(test.deadletters("offset_pos")).hasSize(2).doesNotHaveDuplicates();
    assertThat(test.deadletters("source_uri")).containsOnly("${URL}");
    assertThat(test.state().positions()).containsOnlyKeys("http");
    assertThat(test.state().positions().get("http").spans()).hasSize(1);
    assertThat(test.jobGraph()).contains("API_KEY").doesNotContain("hush");
  }

  @Test
  void pollingGoesOnAfterAnError() throws Exception {
    SourcePipeline test =
        serve(
            ", scrape_interval_seconds: 1",
            request -> request == 0 ? null : SourcePipeline.rows(request, request + 1));

    CompletableFuture<Void> sync = test.sync(false);
    test.awaitRows(sync, 2);
    test.stop(sync);

    assertThat(test.ids()).startsWith(1L, 2L).doesNotHaveDuplicates();
    assertThat(test.state().epoch().attempt()).isEqualTo(1);
  }

  /** Answers the request of each number with that body, or with 500 for null. */
  private SourcePipeline serve(String keys, IntFunction<String> bodies) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/hush-path",
        exchange -> {
          String body = bodies.apply(requests.getAndIncrement());
          boolean known = "hush-key".equals(exchange.getRequestHeaders().getFirst("X-Key"));
          exchange.sendResponseHeaders(body != null && known ? 200 : 500, 0);
          exchange.getResponseBody().write(String.valueOf(body).getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return new SourcePipeline(
        dir,
        "HttpClient: {url: '${URL}', headers: {X-Key: '${API_KEY}'}, auth: {strategy: bearer, token: '${TOKEN}'}, scrape_timeout_seconds: 60"
            + keys
            + "}",
        "URL=http://127.0.0.1:"
            + server.getAddress().getPort()
            + "/hush-path?key=hush\nAPI_KEY=hush-key\nTOKEN=hush-token\n");
  }
}
