package dev.skipprflink.job.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.io.DamagedException;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.log.store.DiskLogLocation;
import dev.skipprflink.job.log.store.NumberedNames;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTest {
  private static final int ENOUGH_TO_RAISE_THE_FLOOR = 2 * Journal.MIN_ENTRIES_PER_SUMMARY + 5;

  @TempDir Path dir;
  private DiskLogLocation disk;
  private HookedLog hooked;

  @BeforeEach
  void locate() {
    disk = DiskLogLocation.at(dir.resolve("log"));
    hooked = new HookedLog(disk);
  }

  @Test
  void readingALogThatDoesNotExistCreatesNothing() {
    assertThat(Log.open(disk).refresh().tableNames()).isEmpty();
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aNewerRunFencesTheOldOneForGood() {
    TestWriter old = new TestWriter(disk);
    old.commit("t");
    new TestWriter(disk);

    assertThatThrownBy(() -> old.commit("t"))
        .isInstanceOf(SupersededException.class)
        .hasMessageContaining("a newer run");
    assertThatThrownBy(() -> old.log.startEpoch(old.epoch.run()))
        .isInstanceOf(SupersededException.class)
        .hasMessageContaining("Run 1");
    assertThat(rows()).isEqualTo(1);
  }

  @Test
  void aNewAttemptFencesTheOneBefore() {
    TestWriter zombie = new TestWriter(disk);
    assertThat(Log.open(disk).startEpoch(zombie.epoch.run()).attempt()).isEqualTo(2);

    assertThatThrownBy(() -> zombie.commit("t"))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("may no longer write");
    assertThat(rows()).isZero();
  }

  @Test
  void ofTwoSubmissionsWithOneNumberTheFirstToStartWins() {
    Run first = Log.open(disk).nextRun();
    Run second = Log.open(disk).nextRun();
    Log.open(disk).startEpoch(first);

    assertThatThrownBy(() -> Log.open(disk).startEpoch(second))
        .isInstanceOf(SupersededException.class)
        .hasMessageContaining("Run 1");
  }

  @Test
  void aWriterFencedInTheMiddleOfAnAppendStoresNothing() {
    TestWriter old = new TestWriter(hooked);
    hooked.beforePut = () -> new TestWriter(disk);

    assertThatThrownBy(() -> old.commit("t"))
        .isInstanceOf(SupersededException.class)
        .hasMessageContaining("a newer run");
    assertThat(rows()).isZero();
  }

  @Test
  void anEndedRunAndAResetBothFenceTheWriter() {
    TestWriter ended = new TestWriter(disk);
    Log.open(disk).endRun(ended.epoch.run());
    assertThatThrownBy(() -> ended.commit("t")).hasMessageContaining("may no longer write");

    TestWriter reset = new TestWriter(disk);
    reset.commit("t");
    Log.open(disk).reset(Map.of(), Map.of());
    assertThatThrownBy(() -> reset.commit("t")).hasMessageContaining("RESET PIPELINE");
    assertThat(rows()).isZero();
    assertThat(Log.open(disk).state().positions()).isEmpty();
  }

  @Test
  void anAppendWhoseReplyIsLostCountsOnce() {
    TestWriter writer = new TestWriter(hooked);
    hooked.afterPut =
        () -> {
          throw new IOException("timed out");
        };
    writer.commit("t");
    writer.commit("t");

    assertThat(rows()).isEqualTo(2);
  }

  @Test
  void anAppendThatFailsSaysWhyAndIsNotAcknowledged() {
    TestWriter writer = new TestWriter(hooked);
    hooked.beforePut =
        () -> {
          throw new IOException("No space left on device");
        };

    assertThatThrownBy(() -> writer.commit("t"))
        .isInstanceOf(TransientException.class)
        .hasMessageContainingAll(disk.describe(), "No space left", "Free some space");
    assertThat(writer.log.state().table("t").totalRows()).isZero();
  }

  @Test
  void aPausedWriterThatRefillsADeletedNumberIsNotAcknowledgedOrBelieved() {
    TestWriter paused = new TestWriter(hooked);
    Log staleReader = Log.open(disk);
    hooked.beforePut = () -> commitMany(new TestWriter(disk));

    assertThatThrownBy(() -> paused.commit("ghost"))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("Cannot tell whether entry 2");
    assertThat(entry(2)).as("the refilled number").exists();
    assertThat(staleReader.refresh().tableNames()).containsExactly("t");
    assertThat(staleReader.state().table("t").totalRows()).isEqualTo(ENOUGH_TO_RAISE_THE_FLOOR);
  }

  @Test
  void aSchemaChangeThatLosesTheRaceIsMadeAgainOnTheWinnersSchema() {
    hooked.beforePut = () -> Log.open(disk).evolve("t", schema -> with(schema, "theirs"));

    TableSchema schema = Log.open(hooked).evolve("t", current -> with(current, "ours"));

    assertThat(schema.fieldPaths()).isEqualTo(Map.of(1, "theirs", 2, "ours"));
  }

  @Test
  void offsetsThatWereReadBeforeAreRefusedAndLeaveTheLogReadable() {
    TestWriter writer = new TestWriter(disk);
    writer.commit("t");
    Change.RowsCommitted again =
        new Change.RowsCommitted(
            writer.epoch, List.of(), Map.of("in", Position.of(0, 5, Map.of())), 5);

    assertThatThrownBy(() -> writer.log.commit(again)).hasMessageContaining("read twice");
    assertThat(Log.open(disk).state().positions().get("in").spans())
        .containsExactly(new Span(0, 1));
  }

  @Test
  void aDamagedMissingOrForeignEntryIsNamed() throws IOException {
    TestWriter writer = new TestWriter(disk);
    writer.commit("t");
    writer.commit("t");
    String good = Files.readString(entry(2));

    Files.writeString(entry(2), good.replace("\"rows\":1", "\"rows\":7"));
    assertThatThrownBy(() -> Log.open(disk))
        .isInstanceOf(DamagedException.class)
        .hasMessageContainingAll("entry 2", "checksum");
    Files.writeString(entry(2), good.substring(0, 50));
    assertThatThrownBy(() -> Log.open(disk))
        .isInstanceOf(DamagedException.class)
        .hasMessageContainingAll("entry 2", "cut short");
    Files.writeString(entry(2), good.replace("{\"version\":1,", "{\"version\":4,"));
    assertThatThrownBy(() -> Log.open(disk)).hasMessageContainingAll("format version 4", "Upgrade");
    Files.delete(entry(2));
    assertThatThrownBy(() -> Log.open(disk))
        .isInstanceOf(DamagedException.class)
        .hasMessageContainingAll("entry 2", "missing");

    DiskLogLocation other = DiskLogLocation.at(dir.resolve("other"));
    new TestWriter(other).commit("t");
    Files.copy(other.path().resolve("entries").resolve(NumberedNames.of(2)), entry(2));
    assertThatThrownBy(() -> Log.open(disk))
        .isInstanceOf(DamagedException.class)
        .hasMessageContaining("does not follow");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void randomHistoriesReadTheSameFromEveryInstanceAndStayShort(long seed) throws IOException {
    Random random = new Random(seed);
    Log follower = Log.open(disk);
    TestWriter writer = new TestWriter(disk);
    List<Long> held = new ArrayList<>();
    long total = 0;
    for (int step = 0; step < 300; step++) {
      int choice = random.nextInt(100);
      if (choice < 70) {
        held.add(writer.commit("t").number());
        total++;
      } else if (choice < 85 && !held.isEmpty()) {
        long through = held.get(random.nextInt(held.size()));
        new Reclaimer(writer.log, Clock.systemUTC()).reclaim("t", through);
        held.removeIf(number -> number <= through);
      } else if (choice < 92) {
        follower.evolve("t", schema -> with(schema, "c" + schema.lastId()));
      } else if (choice < 99) {
        writer = new TestWriter(disk);
      } else {
        follower.reset(Map.of(), Map.of());
        writer = new TestWriter(disk);
        held.clear();
        total = 0;
      }
    }

    LogState reopened = Log.open(disk).state();
    assertThat(reopened.table("t").commitsAfter(0))
        .extracting(commit -> commit.entry().number())
        .isEqualTo(held);
    assertThat(reopened.table("t").totalRows()).isEqualTo(total);
    assertThat(follower.refresh().toSummary()).isEqualTo(reopened.toSummary());
    assertThat(writer.log.refresh().toSummary()).isEqualTo(reopened.toSummary());
    assertThat(disk.entries().floor()).isPositive();
    assertThat(DurableFiles.list(disk.path().resolve("entries")))
        .hasSizeLessThan(ENOUGH_TO_RAISE_THE_FLOOR);
  }

  private static void commitMany(TestWriter writer) {
    for (int i = 0; i < ENOUGH_TO_RAISE_THE_FLOOR; i++) {
      writer.commit("t");
    }
  }

  private static TableSchema with(TableSchema schema, String name) {
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.add(Column.of(schema.lastId() + 1, name, ColumnType.LONG));
    return new TableSchema(columns, schema.lastId() + 1);
  }

  private Path entry(long number) {
    return disk.path().resolve("entries").resolve(NumberedNames.of(number));
  }

  private long rows() {
    return Log.open(disk).state().table("t").totalRows();
  }
}
