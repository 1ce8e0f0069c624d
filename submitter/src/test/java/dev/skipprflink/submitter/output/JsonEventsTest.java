package dev.skipprflink.submitter.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.run.Events;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonEventsTest {
  private final Screen screen = new Screen(true);
  private final Events events =
      new JsonEvents(
          "rides",
          screen.terminal,
          Clock.fixed(Instant.parse("2031-03-09T10:15:30.120Z"), ZoneOffset.ofHours(5)));

  @Test
  void everyObjectHasItsEventPhaseAndTimeInMicroseconds() {
    events.syncStarted();
    assertThat(screen.out())
        .startsWith(
            "{\"event\":\"sync_start\",\"phase\":\"start\",\"timestamp\":\"2031-03-09T10:15:30.120000+00:00\",\"pipeline\":\"rides\",\"run_id\":\"")
        .hasLineCount(1);
    assertThat(screen.err()).isEmpty();
  }

  @Test
  void aStatusComesEveryTenSecondsAndCountsRowsRead() {
    IntStream.rangeClosed(1, 25).forEach(seconds -> events.progress(at(seconds)));
    assertThat(screen.out()).hasLineCount(2);
    assertThat(screen.out().lines().toList().get(1))
        .contains("\"event\":\"sync_status\"")
        .endsWith(
            "\"bytes\":2000,\"deadletters\":3,\"elapsed_ms\":20000,\"rows_written\":100,\"total_rows\":200,\"uploads_in_flight\":1}");
  }

  @Test
  void theCompletionCountsRowsWritten() {
    events.syncCompleted(at(2), 1, true);
    assertThat(screen.out())
        .startsWith("{\"event\":\"sync_complete\",\"phase\":\"complete\"")
        .endsWith(
            "\"deadletters\":3,\"deletes\":0,\"elapsed_ms\":2000,\"filtered\":0,\"namespaces_synced\":1,\"records_read\":23,\"rows_read\":20,\"stopped\":true,\"total_rows\":10,\"updates\":0}\n");
  }

  private static Events.Progress at(long seconds) {
    return new Events.Progress(
        10 * seconds + 3,
        10 * seconds,
        3,
        0,
        0,
        0,
        100 * seconds,
        OptionalLong.empty(),
        5 * seconds,
        true,
        Duration.ofSeconds(seconds));
  }
}
