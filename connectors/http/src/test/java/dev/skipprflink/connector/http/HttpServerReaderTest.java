package dev.skipprflink.connector.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Environment;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.connector.TaskEnvironment;
import dev.skipprflink.job.flink.SingleSplitEnumerator;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HttpServerReaderTest {
  private final List<Chunk> chunks = new ArrayList<>();
  private final List<SourceEvent> events = new ArrayList<>();

  @Test
  void answersOnlyOnceACheckpointAfterTheRequestHasCompleted() throws Exception {
    int port = freePort();
    HttpServerSource source =
        new HttpServerSource(
            new ListenAddress("127.0.0.1", port),
            "/in",
            null,
            Limits.of(100, Duration.ofHours(1)),
            Duration.ofHours(1),
            ReadOptions.DEFAULT,
            TaskEnvironment.of(Environment.of(Map.of())));
    HttpServerReader reader = new HttpServerReader(source, events::add);
    reader.addSplits(List.of(new SerialSource.Start("http_server", 40, Map.of(), false)));
    reader.poll(chunks::add);
    try (Wire early = new Wire(port);
        Wire late = new Wire(port)) {
      try (reader) {
        early.post("{\"a\":1}");
        awaitChunks(reader, 1);
        reader.snapshotState(1); // It fails, or its notification is lost.
        reader.snapshotState(2);
        late.post("{\"a\":2}");
        awaitChunks(reader, 2);
        reader.snapshotState(3);
        reader.notifyCheckpointComplete(2);
      }
      assertThat(early.reply()).startsWith("HTTP/1.1 200");
      assertThat(late.reply()).startsWith("HTTP/1.1 503");
    }
    assertThat(chunks.get(0).position().merge(chunks.get(1).position()).spans())
        .extracting(Span::from)
        .containsExactly(40L);
    assertThat(events)
        .containsExactly(
            new SingleSplitEnumerator.Hurry(false), new SingleSplitEnumerator.Hurry(true));
  }

  private void awaitChunks(HttpServerReader reader, int count) throws InterruptedException {
    while (chunks.size() < count) {
      reader.poll(chunks::add);
      Thread.sleep(1);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
