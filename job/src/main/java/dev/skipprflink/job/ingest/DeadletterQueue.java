package dev.skipprflink.job.ingest;

import dev.skipprflink.job.connector.AdoptingSchemas;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.TableSource;
import dev.skipprflink.job.decode.Deadletter;
import dev.skipprflink.job.decode.Discovery;
import dev.skipprflink.job.log.Change;
import dev.skipprflink.job.log.Closing;
import dev.skipprflink.job.log.Commit;
import dev.skipprflink.job.log.Counts;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.log.Pin;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.TableState;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.segment.SliceReader;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The deadletters that are open: neither replayed nor purged. They stay in the log, whether or not
 * a sink has a copy.
 *
 * <p>Replay and purge go through the oldest commits first. One entry closes some commits, adds the
 * rows that came of them, and commits again the deadletters that stay. So a kill at any moment
 * leaves each record either a deadletter or a row, and never both.
 */
public final class DeadletterQueue {
  private static final Logger LOG = LoggerFactory.getLogger(DeadletterQueue.class);

  /** How much of the deadletters one entry closes, unless a single commit is larger. */
  private static final long STEP_BYTES = 64L << 20;

  /**
   * What became of the chosen deadletters.
   *
   * @param failed how many deadletters came of replaying them
   */
  public record Outcome(long chosen, long rows, long filtered, long failed) {}

  private final Pipeline pipeline;
  private final Log log;
  private final String table;

  public DeadletterQueue(Pipeline pipeline, Log log) {
    this.pipeline = pipeline;
    this.log = log;
    this.table = pipeline.deadletterTable();
  }

  /** Shows them, oldest first. It takes no lock. */
  @SuppressWarnings("try") // The pin is held, not used.
  public void forEach(Consumer<Deadletter> action) {
    if (!log.refresh().table(table).openCommits().isEmpty()) {
      try (Pin pin = pin()) {
        log.refresh()
            .table(table)
            .openCommits()
            .forEach(commit -> read(commit, group -> group.forEach(action)));
      }
    }
  }

  /** Sends the chosen ones through the pipeline as it is now, writing in this epoch. */
  public Outcome replay(Predicate<Deadletter> chosen, Epoch epoch) {
    return close(chosen, true, epoch);
  }

  /** Removes the chosen ones for good. */
  public Outcome purge(Predicate<Deadletter> chosen, Epoch epoch) {
    return close(chosen, false, epoch);
  }

  @SuppressWarnings("try") // The pin is held, not used.
  private Outcome close(Predicate<Deadletter> chosen, boolean replay, Epoch epoch) {
    try (Pin pin = pin();
        Pass pass = new Pass(chosen, replay, epoch)) {
      TableState held = log.refresh().table(table);
      long after = held.closedThrough();
      List<Commit> commits = upToLastChosen(held.openCommits(), chosen);
      long bytes = 0;
      for (int i = 0; i < commits.size(); i++) {
        Commit commit = commits.get(i);
        read(commit, pass::take);
        bytes += commit.bytes();
        if (bytes >= STEP_BYTES || i == commits.size() - 1) {
          pass.commit(
              new Closing(
                  table, after, commit.entry().number(), pipeline.routes().of(table).isPresent()));
          after = commit.entry().number();
          bytes = 0;
        }
      }
      if (pass.outdated > 0) {
        LOG.warn(
            "Deadletters of a keyed or copied table are not replayed, since the table may hold a newer version of their rows; {} stay."
                + " Mend the cause, change those rows again in the source or run 'skipprd resync --table', and then purge them.",
            pass.outdated);
      }
      return pass.outcome();
    }
  }

  private List<Commit> upToLastChosen(List<Commit> commits, Predicate<Deadletter> chosen) {
    AtomicBoolean found = new AtomicBoolean();
    for (int last = commits.size() - 1; last >= 0; last--) {
      read(commits.get(last), group -> found.compareAndSet(false, group.stream().anyMatch(chosen)));
      if (found.get()) {
        return commits.subList(0, last + 1);
      }
    }
    return List.of();
  }

  private Pin pin() {
    return Pin.take(log.location(), table, Clock.systemUTC());
  }

  private void read(Commit commit, Consumer<List<Deadletter>> action) {
    for (Slice slice : commit.slices()) {
      SliceReader.forEach(log.location(), slice, batch -> action.accept(Deadletter.allOf(batch)));
    }
  }

  private final class Pass implements AutoCloseable {
    private final Predicate<Deadletter> isChosen;
    private final boolean replay;
    private final Epoch epoch;
    private final Segments segments = new Segments(log.location(), table);
    private final SchemaRegistry schemas;
    private final Intake intake;
    private long chosen;
    private long passedOver;
    private long outdated;
    private long rows;
    private long filtered;
    private long deadletters;

    Pass(Predicate<Deadletter> isChosen, boolean replay, Epoch epoch) {
      this.isChosen = isChosen;
      this.replay = replay;
      this.epoch = epoch;
      this.schemas = new AdoptingSchemas(pipeline.decoding(), pipeline.routes(), log);
      this.intake = new Intake(pipeline.decoding(), schemas, batch -> segments.write(epoch, batch));
    }

    void take(List<Deadletter> group) {
      Discovery again = new Discovery(pipeline.decoding());
      for (Deadletter deadletter : group) {
        boolean taken = isChosen.test(deadletter);
        chosen += taken ? 1 : 0;
        passedOver += taken ? 0 : 1;
        // A new copy of a table without a key would hold the row a second time.
        boolean mayBeOutdated =
            taken
                && replay
                && (deadletter.isOfAKeyedTable() || pipeline.source() instanceof TableSource);
        outdated += mayBeOutdated ? 1 : 0;
        if (!taken || mayBeOutdated || (replay && !deadletter.isReplayable())) {
          intake.decoder().keep(deadletter);
        } else if (replay) {
          again.add(pipeline.source().options().revise(deadletter.lines()));
        }
      }
      // New columns get their types from all these records, and not from the first alone.
      if (pipeline.decoding().policy().autoApprove() && !again.sample().isEmpty()) {
        schemas.evolveAll(again::extend);
      }
      intake.decoder().refresh();
      again.sample().forEach(intake.decoder()::decode);
    }

    void commit(Closing closing) {
      Intake.Figures figures = intake.flush();
      List<Slice> slices = segments.finish();
      // The records were counted when the source gave them.
      log.commit(
          new Change.RowsCommitted(
              epoch, slices, Map.of(), 0, Counts.NONE, figures.totals(), closing));
      filtered += figures.counts().filtered();
      for (Slice slice : slices) {
        deadletters += slice.table().equals(table) ? slice.rows() : 0;
        rows += slice.table().equals(table) ? 0 : slice.rows();
      }
    }

    Outcome outcome() {
      return new Outcome(chosen, rows, filtered, deadletters - passedOver);
    }

    @Override
    public void close() {
      try (segments) {
        intake.close();
      }
    }
  }
}
