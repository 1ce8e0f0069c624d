package dev.skipprflink.submitter.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.ingest.DeadletterQueue;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Totals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Replay, with the process dying at each step of its protocol. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReplayFaultsIT {
  private static final int MISFITS = 30;

  @TempDir Path dir;

  /** Three commits of deadletters, of which siblings mend all but one in each. */
  private TestPipeline withDeadletters() throws IOException {
    TestPipeline test = new TestPipeline(dir);
    test.hasDeadletterSink = true;
    test.keys =
        ", max_deadletter_ratio: 1, transform: {aggregates: [{id: all, key_fields: [k], measures: {n: {count: '*'}}}]}";
    test.write("{\"id\":-1,\"v\":1,\"k\":\"x\"}\n");
    for (int run = 0; run < 3; run++) {
      test.sync();
      test.write(
          IntStream.range(run * 10, run * 10 + 10)
              .mapToObj(id -> "{\"id\":" + id + ",\"v\":\"text\",\"k\":\"x\"}\n")
              .collect(Collectors.joining("", "broken\n", "")));
    }
    test.sync();
    test.keys += ", type_conflict: sibling";
    return test;
  }

  private static DeadletterQueue.Outcome replay(TestPipeline test) {
    return new DeadletterRun(test.pipeline(), TestPipeline.CLUSTER).replay(any -> true);
  }

  private static List<Deadletter> open(TestPipeline test) {
    List<Deadletter> open = new ArrayList<>();
    new DeadletterQueue(test.pipeline(), Log.open(test.pipeline().log())).forEach(open::add);
    return open;
  }

  private static void assertReplayedOnce(TestPipeline test) throws IOException {
    assertThat(test.rows().stream().map(row -> (Long) row.getField("id")).sorted())
        .containsExactlyElementsOf(LongStream.range(-1, MISFITS).boxed().toList());
    assertThat(open(test))
        .extracting(Deadletter::record)
        .containsExactly("broken", "broken", "broken");
    assertThat(test.table("bad", "_dl_p").currentSnapshot().summary())
        .containsEntry("total-records", "33");
    assertThat(
            test.state()
                .totals(test.pipeline().decoding().transform().aggregates().get(0))
                .orElseThrow()
                .rows())
        .containsExactly(new Totals.Row(List.of("x"), List.of("31")));
    assertThat(test.pipeline().log().blobs().list("segments")).hasSize(1);
  }

  @Test
  void eachLandsOnceHoweverOftenTheReplayDies() throws IOException {
    TestPipeline test = withDeadletters();
    List<String> ids = open(test).stream().map(Deadletter::id).toList();

    for (Faults.Step step :
        List.of(
            Faults.Step.SEGMENT_CREATED,
            Faults.Step.SEGMENT_SYNCED,
            Faults.Step.BEFORE_ENTRY_APPENDED,
            Faults.Step.ENTRY_APPENDED)) {
      Faults.plan(null, null);
      Pipeline faulty = Faults.wrap(test.pipeline());
      Log log = Log.open(faulty.log());
      Epoch epoch = log.startEpoch(log.nextRun());
      Faults.plan(step, Faults.Reach.RUN);

      assertThatThrownBy(() -> new DeadletterQueue(faulty, log).replay(any -> true, epoch))
          .hasMessageContaining("injected");
      assertThat(open(test).size() + test.state().table("p").totalRows())
          .as("%s", step)
          .isEqualTo(34);
    }

    for (String lease : test.pipeline().log().blobs().list("pins")) {
      test.pipeline().log().blobs().delete(lease); // As when it lapses.
    }
    assertThat(replay(test)).isEqualTo(new DeadletterQueue.Outcome(3, 0, 0, 3));
    assertReplayedOnce(test);
    assertThat(open(test)).extracting(Deadletter::id).isSubsetOf(ids);
    test.sync();
    assertReplayedOnce(test);
  }

  @Test
  void ofTwoReplaysInOneEpochOnlyOneCommits() throws IOException {
    TestPipeline test = withDeadletters();
    Pipeline pipeline = test.pipeline();
    Log log = Log.open(pipeline.log());
    Epoch epoch = log.startEpoch(log.nextRun());
    AtomicBoolean overtaken = new AtomicBoolean();
    Predicate<Deadletter> letTheOtherOvertake =
        any -> {
          if (!overtaken.getAndSet(true)) {
            new DeadletterQueue(pipeline, Log.open(pipeline.log())).replay(all -> true, epoch);
          }
          return true;
        };

    assertThatThrownBy(() -> new DeadletterQueue(pipeline, log).replay(letTheOtherOvertake, epoch))
        .hasMessageContaining("in the meantime");

    test.sync();
    assertReplayedOnce(test);
  }
}
