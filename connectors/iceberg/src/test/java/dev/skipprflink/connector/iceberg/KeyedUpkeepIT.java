package dev.skipprflink.connector.iceberg;

import static dev.skipprflink.connector.iceberg.KeptTable.MERGING;
import static dev.skipprflink.connector.iceberg.KeyedFeed.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.connector.iceberg.keyed.PositionDeletes;
import dev.skipprflink.job.connector.Upkeep;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compaction, expiry and the removal of orphans beside updates and deletes. */
class KeyedUpkeepIT {
  private static final long SEED = Long.getLong("seed", 20310309);
  @TempDir Path dir;
  private final Random random = new Random(SEED);
  private final Map<Long, String> model = new HashMap<>();
  private KeptTable kept;
  private KeyedFeed feed;

  @BeforeEach
  void open() {
    kept = new KeptTable(dir);
    feed = new KeyedFeed(kept.destination, kept.log);
  }

  @Test
  void theTableIsTheModelWithCompactionBetweenAndDuringCommits() {
    change(40, 60);
    for (int step = 0; step < 30; step++) {
      if (step == 15) {
        kept.table().updateSpec().addField(Expressions.truncate("v", 1)).commit();
      }
      switch (random.nextInt(3)) {
        case 0 -> change(1 + random.nextInt(20), 60);
        case 1 -> keepUpDuring(() -> change(1 + random.nextInt(30), 60));
        default -> {
          change(1 + random.nextInt(3), 60);
          kept.keepUp(KeptTable.EAGER);
        }
      }
      assertHoldsTheModel("step " + step);
    }
    change(5, 60);
    keepUpDuring(
        () -> {
          model.clear();
          feed.truncate();
          change(5, 60);
        });
    assertHoldsTheModel("a truncate during a merge");
  }

  @Test
  void aMergeCommitsInKeyOrderThoughItsRowsChangeMeanwhile() {
    feed.put(row(5, "a"), row(1, "a"), row(3, "a")).deliver();
    feed.put(row(6, "a"), row(2, "a"), row(3, "b")).deliver();
    feed.put(row(4, "a")).deliver();

    keepUpDuring(() -> feed.delete(1).put(row(4, "b"), row(6, "b")).deliver());

    assertThat(kept.texts()).containsExactly("2|a", "3|b", "4|b", "5|a", "6|b");
    assertThat(kept.files()).map(DataFile::recordCount).containsExactlyInAnyOrder(6L, 2L);
    assertThat(kept.deleteFiles()).map(DeleteFile::recordCount).containsExactly(3L);
    assertThat(kept.table().currentSnapshot().operation()).isEqualTo("replace");

    kept.keepUp(KeptTable.EAGER);

    assertThat(kept.rows()).map(found -> found.get(0)).containsExactly(2L, 3L, 4L, 5L, 6L);
    assertThat(kept.table().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
  }

  @Test
  void aMergeUndoesNoOtherCompactionRollbackOrDelete() {
    feed.put(row(1, "a"), row(2, "a")).deliver();
    feed.put(row(3, "a")).deliver();
    keepUpDuring(() -> kept.keepUp(KeptTable.EAGER));
    assertThat(kept.texts()).containsExactly("1|a", "2|a", "3|a");

    long before = kept.table().currentSnapshot().snapshotId();
    feed.put(row(1, "b")).deliver();
    keepUpDuring(() -> kept.table().manageSnapshots().rollbackTo(before).commit());
    assertThat(kept.texts()).containsExactly("1|a", "2|a", "3|a");

    feed.put(row(4, "a")).deliver();
    keepUpDuring(() -> feed.delete(4).deliver());
    assertThat(kept.texts()).containsExactly("1|a", "2|a", "3|a");

    // As another process would, which takes no turn with this one.
    feed.put(row(5, "a")).deliver();
    kept.nextCommit =
        commit -> {
          feed.delete(1).deliver();
          commit.run();
        };
    kept.keepUp(MERGING);
    assertThat(kept.texts()).containsExactly("2|a", "3|a", "5|a");
  }

  @Test
  void aLongTrickleLeavesFewDeleteFilesAndNothingUnused() {
    UpkeepSettings settings =
        KeptTable.with(KeptTable.DEFAULT.compaction(), KeptTable.EAGER.snapshots());
    Upkeep upkeep = kept.upkeep(settings);
    int keys = 8_000;
    LongStream.range(0, keys).forEach(id -> model.put(id, value()));
    feed.copy(model.entrySet().stream().map(each -> row(each.getKey(), each.getValue())).toList())
        .deliver();
    String copy = kept.files().get(0).location();

    for (int step = 0; step < 40; step++) {
      change(100, keys);
      upkeep.run(KeptTable.turn(Duration.ofSeconds(1)));

      Map<String, String> totals = kept.table().currentSnapshot().summary();
      assertThat(Long.parseLong(totals.get("total-data-files"))).isLessThan(12);
      assertThat(Long.parseLong(totals.get("total-delete-files"))).isLessThan(12);
      assertThat(Long.parseLong(totals.get("total-position-deletes"))).isLessThan(keys / 3);
      assertThat(kept.table().currentSnapshot().allManifests(kept.table().io()))
          .hasSizeLessThan(20);
      assertThat(kept.stored("data")).hasSizeLessThan(40);
    }

    assertThat(kept.files()).map(DataFile::location).doesNotContain(copy);
    change(100, keys);

    new PositionDeletes(kept.table()).write(kept.files().get(0), BitSet.valueOf(new long[] {1}));
    kept.keepUp(
        KeptTable.with(new UpkeepSettings.Compaction(false, 1 << 20, 8), settings.snapshots()),
        Duration.ofDays(4));
    assertThat(kept.deleteFiles()).isNotEmpty();
    assertThat(kept.stored("data")).hasSize(kept.files().size() + kept.deleteFiles().size());
    assertHoldsTheModel("the end");
  }

  /** Delivers this many random changes, to keys below the limit. */
  private void change(int count, int keys) {
    StringBuilder kinds = new StringBuilder();
    List<String> records = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      long id = random.nextInt(keys);
      String value = value();
      boolean deletes = random.nextInt(4) == 0;
      model.compute(id, (key, old) -> deletes ? null : value);
      kinds.append(deletes ? 'd' : 'u');
      records.add(row(id, value));
    }
    feed.change(kinds.toString(), records).deliver();
  }

  /** It does not compress well, and begins with one of two letters. */
  private String value() {
    return (random.nextBoolean() ? "a" : "b") + new UUID(random.nextLong(), random.nextLong());
  }

  /** Runs the step after compaction has made its plan, and before it commits. */
  private void keepUpDuring(Runnable step) {
    AtomicBoolean ran = new AtomicBoolean();
    BooleanSupplier cancelled =
        () -> {
          if (isMerging() && !ran.getAndSet(true)) {
            step.run();
          }
          return false;
        };
    kept.upkeep(MERGING).run(new Upkeep.Turn(Clock.systemUTC(), cancelled, Optional.empty()));
    if (!ran.get()) {
      step.run();
    }
  }

  private static boolean isMerging() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".FileMerger")));
  }

  private void assertHoldsTheModel(String when) {
    assertThat(kept.texts())
        .as("%s with the seed %d", when, SEED)
        .isEqualTo(
            model.entrySet().stream()
                .map(each -> each.getKey() + "|" + each.getValue())
                .sorted()
                .toList());
  }
}
