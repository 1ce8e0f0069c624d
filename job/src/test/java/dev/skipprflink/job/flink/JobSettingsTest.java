package dev.skipprflink.job.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.log.store.DiskLogLocation;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.executiongraph.failover.RestartBackoffTimeStrategy;
import org.apache.flink.runtime.executiongraph.failover.RestartBackoffTimeStrategyFactoryLoader;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.clock.ManualClock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobSettingsTest {
  private final ManualClock clock = new ManualClock();
  private RestartBackoffTimeStrategy restarts;

  @BeforeEach
  void chooseTheStrategyAsFlinkDoes() throws ReflectiveOperationException {
    Configuration cluster = new Configuration();
    StreamExecutionEnvironment job =
        JobSettings.environment(cluster, "p", DiskLogLocation.at(Path.of("unopened")), false);
    restarts =
        RestartBackoffTimeStrategyFactoryLoader.createRestartBackoffTimeStrategyFactory(
                Configuration.fromMap(job.getConfiguration().toMap()), cluster, true)
            .create();
    // Flink's factory takes no clock.
    Field itsClock = restarts.getClass().getDeclaredField("clock");
    itsClock.setAccessible(true);
    itsClock.set(restarts, clock);
  }

  @Test
  void pausesGrowToHalfAMinuteAndStartOverAfterTenSecondsOfHealth() {
    for (int failure = 0; failure < 20; failure++) {
      pauseAfterRunningFor(Duration.ofSeconds(9));
    }
    assertThat(pauseAfterRunningFor(Duration.ofSeconds(9))).isEqualTo(Duration.ofSeconds(30));

    // One second, and Flink's jitter.
    assertThat(pauseAfterRunningFor(Duration.ofSeconds(10)))
        .isBetween(Duration.ofMillis(900), Duration.ofMillis(1100));
  }

  /** Fails the job after this long, and lets the pause before its restart pass. */
  private Duration pauseAfterRunningFor(Duration health) {
    clock.advanceTime(health);
    restarts.notifyFailure(new IllegalStateException("a passing fault"));
    assertThat(restarts.canRestart()).isTrue();
    Duration pause = Duration.ofMillis(restarts.getBackoffTime());
    clock.advanceTime(pause);
    return pause;
  }
}
