package dev.skipprflink.submitter.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.run.Events;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ProgressEventsTest {
  private static final OptionalLong ENDLESS = OptionalLong.empty();

  private final Screen screen = new Screen(true);
  private final Events events = OutputMode.PROGRESS.events("rides", screen.terminal, true);

  @Test
  void showsTheBarTheRowsTheRateAndTheTimeLeft() {
    OptionalLong total = OptionalLong.of(1_000_000);
    assertThat(after(1, 0, total)).isEqualTo("rides: [----------] 0%  0 rows  reading");
    assertThat(after(8, 1_000, total)).isEqualTo("rides: [#---------] 10%  1,000 rows");
    assertThat(after(10, 4_000, total))
        .isEqualTo("rides: [####------] 40%  4,000 rows  1,500 rows/s  0:04 left");
    assertThat(after(11, 4_000, total))
        .isEqualTo("rides: [####------] 40%  4,000 rows  1,500 rows/s  0:04 left");
    assertThat(after(12, 12_000, total))
        .isEqualTo("rides: [##########] 100%  12,000 rows  2,750 rows/s  0:00 left");
    assertThat(screen.out()).isEmpty();
  }

  @Test
  void aLongLoadFitsEightyColumns() {
    OptionalLong total = OptionalLong.of(500_000_000_000L);
    after(1, 1_000_000, total);
    assertThat(after(500, 500_000_000, total))
        .isEqualTo("rides: [#---------] 10%  500,000,000 rows  1,000,000 rows/s  1:15:00 left")
        .hasSizeLessThan(80);
  }

  @Test
  void aRunWithNoEndHasNoBarAndItsRateLeavesOutTheWaiting() {
    assertThat(after(1, 0, ENDLESS)).isEqualTo("rides: 0 rows  waiting for new data");
    after(2, 100, ENDLESS);
    assertThat(after(3, 300, ENDLESS)).isEqualTo("rides: 300 rows  200 rows/s");
    assertThat(after(60, 300, ENDLESS)).isEqualTo("rides: 300 rows  waiting for new data");
    after(600, 400, ENDLESS);
    assertThat(after(601, 900, ENDLESS)).isEqualTo("rides: 900 rows  500 rows/s");
  }

  @Test
  void afterIngestItCountsDownWhatIsLeftToDeliver() {
    events.ingestEnded();
    events.progress(
        new Events.Progress(
            5_000 + 2,
            5_000,
            2,
            0,
            0,
            0,
            10,
            OptionalLong.of(10),
            3_800,
            true,
            Duration.ofSeconds(9)));
    assertThat(screen.status())
        .isEqualTo("rides: [##########] 100%  delivering the last 1,200 rows  2 deadletters");
  }

  @Test
  void theSummaryReplacesTheLine() {
    events.syncStarted();
    events.syncCompleted(
        new Events.Progress(
            1_500, 1_500, 0, 0, 0, 0, 10, ENDLESS, 1_234, false, Duration.ofMillis(2_500)),
        1,
        false);
    assertThat(screen.err()).endsWith("\r\033[K");
    assertThat(screen.out()).isEqualTo("rides: 1,234 rows landed, 0 deadletters, in 2.5 s\n");
  }

  @Test
  void pipelinesThatRunSideBySideShareTheLine() {
    OutputMode.PROGRESS.events("docks", screen.terminal, true).syncStarted();
    assertThat(after(1, 0, ENDLESS))
        .isEqualTo("docks: starting | rides: 0 rows  waiting for new data");
  }

  @Test
  void aPipeGetsNeitherTheLineNorHints() {
    Screen pipe = new Screen(false);
    OutputMode.PROGRESS.events("rides", pipe.terminal, true).syncStarted();
    pipe.terminal.hint("Press Ctrl-C");
    assertThat(pipe.out() + pipe.err()).isEmpty();
  }

  @Test
  void theDeadletterHintQuotesANameThatSqlWouldMisread() {
    assertThat(ProgressEvents.deadletterHint("bike-\"hire", 2))
        .isEqualTo(
            "2 records could not land. See why with: SELECT * FROM \"bike-\"\"hire\"._dl_bike__hire");
  }

  /** The line once this many rows, of 100 bytes each, have been read. */
  private String after(int seconds, long rows, OptionalLong bytesToRead) {
    events.progress(
        new Events.Progress(
            rows, rows, 0, 0, 0, 0, rows * 100, bytesToRead, 0, true, Duration.ofSeconds(seconds)));
    return screen.status();
  }
}
