package dev.skipprflink.job.log;

import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.log.store.BlobStore;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.SchemaRegistry;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One pipeline's write-ahead log, the only truth about what has been ingested. Any number of
 * instances, in any processes, may read and append at once; one instance serves one thread.
 *
 * <p>Every append decides what to write from the newest state, and decides again if it loses the
 * race for the next number.
 */
public final class Log implements SchemaRegistry {
  private final LogLocation location;
  private final Journal journal;
  private final Optional<PollPace> pace;
  private Schemas published = Schemas.NONE;

  private Log(LogLocation location) {
    this.location = location;
    this.journal = new Journal(location);
    this.pace =
        journal.isRemote()
            ? Optional.of(new PollPace(location.describe(), System::nanoTime))
            : Optional.empty();
  }

  /** Reads the log up to its head. A log that does not exist is empty; nothing is created. */
  public static Log open(LogLocation location) {
    Log log = new Log(location);
    try {
      log.journal.open();
    } catch (IOException e) {
      throw location.cannot("read", e);
    }
    return log;
  }

  public LogLocation location() {
    return location;
  }

  /** The state as last read or written. */
  public LogState state() {
    return journal.state();
  }

  /** Reads what others have appended. */
  public LogState refresh() {
    try {
      journal.catchUp();
    } catch (IOException e) {
      throw location.cannot("read", e);
    }
    return state();
  }

  /**
   * For a loop that watches the log: as {@link #refresh}, but a remote log may be seconds behind.
   */
  public LogState poll() {
    return pace.isEmpty() || pace.get().isDue(state().head().number()) ? refresh() : state();
  }

  /** Whether the table has had a row since the last reset, as last read or written. */
  public boolean hasRows(String table) {
    return state().table(table).totalRows() > 0;
  }

  /** A run that would supersede all so far. Nothing is stored until it starts an epoch. */
  public Run nextRun() {
    return state().epoch().run().next();
  }

  /** Fences every earlier writer. Only the positions read after this are safe to resume from. */
  public Epoch startEpoch(Run run) {
    append(
        state -> {
          failIfSuperseded(state, run);
          int attempt = state.epoch().run().equals(run) ? state.epoch().attempt() + 1 : 1;
          return Optional.of(new Change.EpochStarted(new Epoch(run, attempt)));
        });
    return state().epoch();
  }

  /** Makes the rows visible. It fails, with nothing stored, unless their epoch is the newest. */
  public void commit(Change.RowsCommitted rows) {
    append(
        state -> {
          failIfSuperseded(state, rows.epoch().run());
          if (!state.admits(rows.epoch())) {
            throw new TransientException(
                "Attempt "
                    + rows.epoch().attempt()
                    + " of this run may no longer write to the log in "
                    + location.describe()
                    + ". Run the command again.");
          }
          if (rows.closing() != null
              && state.table(rows.closing().table()).closedThrough() != rows.closing().after()) {
            throw new TransientException(
                "Another command has replayed or purged these deadletters in the meantime. Run the command again.");
          }
          KeyRule.check(state, rows.slices());
          // An entry that cannot be folded would make the log unreadable, so try the fold first.
          state.checkUnread(rows.positions());
          return Optional.of(rows);
        });
  }

  /** Fails, with nothing stored, unless its epoch is the newest and the schemas are as before. */
  public void refit(Schemas before, Change.Refitted refitted) {
    append(
        state -> {
          failIfSuperseded(state, refitted.epoch().run());
          if (!state.admits(refitted.epoch())
              || !state.schemas().equals(before)
              || state.table(refitted.table()).reclaimedThrough() > 0) {
            throw new TransientException(
                "Another command changed the log in "
                    + location.describe()
                    + " while its rows were being fitted to their table. Run the command again.");
          }
          return Optional.of(refitted);
        });
  }

  /** Fails once {@link #poll} shows that a newer run or a reset has taken over. */
  public void checkNotSuperseded(Run run) {
    failIfSuperseded(poll(), run);
  }

  /** Records that the run will commit no more rows, unless that is known already. */
  public void endRun(Run run) {
    append(state -> state.isOver(run) ? Optional.empty() : Optional.of(new Change.RunEnded(run)));
  }

  @Override
  public Schemas schemas() {
    return state().schemas();
  }

  @Override
  public Schemas evolveAll(UnaryOperator<Schemas> change) {

    append(
        state -> {
          Schemas changed = change.apply(state.schemas());
          return changed.equals(state.schemas())
              ? Optional.empty()
              : Optional.of(new Change.SchemasChanged(changed.since(state.schemas())));
        });
    publishSchemas();
    return schemas();
  }

  /** Brings the published copy of the schema up to date, if the settings ask for one. */
  public void publishSchemas() {
    Optional<BlobStore> folder = location.schemaFolder();
    if (folder.isPresent() && !schemas().equals(published)) {
      SchemaPublisher.publish(folder.get(), () -> refresh().schemas());
      published = schemas();
    }
  }

  /**
   * Stores an aggregate's totals, unless the rows have changed since the version that they cover.
   */
  public void storeAggregate(Totals totals, LogState.RowsVersion covered) {
    append(
        state ->
            state.rowsVersion().equals(covered)
                ? Optional.of(new Change.AggregateBuilt(totals))
                : Optional.empty());
  }

  /** See {@link Change.ResyncAsked}. */
  public void askResync(String sourceTable) {
    append(state -> Optional.of(new Change.ResyncAsked(sourceTable)));
  }

  /** Starts over: see {@link Change.Reset}. */
  public void reset(Map<String, Marker> markers, Map<String, TableSchema> schemas) {
    append(state -> Optional.of(new Change.Reset(state.epoch().run().next(), markers, schemas)));
    publishSchemas();
  }

  /**
   * Only {@link Reclaimer} may call this, having checked that nobody needs the commits up to {@code
   * through}. Where more is {@code delivered}, the entry says so, for the figures.
   */
  void forget(Map<String, Long> through, Map<String, Long> delivered) {
    append(
        state -> {
          Map<String, Long> held = new TreeMap<>(through);
          held.entrySet()
              .removeIf(table -> !state.table(table.getKey()).hasCommitsThrough(table.getValue()));
          Map<String, Long> news = new TreeMap<>(delivered);
          news.entrySet()
              .removeIf(
                  table ->
                      !state
                          .table(table.getKey())
                          .isNewlyDelivered(
                              table.getValue(), held.getOrDefault(table.getKey(), 0L)));
          return held.isEmpty() && news.isEmpty()
              ? Optional.empty()
              : Optional.of(new Change.TablesReclaimed(held, news));
        });
  }

  /** Returns whether it appended. */
  boolean append(Function<LogState, Optional<Change>> decide) {
    try {
      journal.catchUp();
      journal.summarizeIfDue(); // First, so that a failure here never hides a successful append.
      Optional<Change> change;
      do {
        change = decide.apply(state());
      } while (change.isPresent() && !journal.tryAppend(change.get(), System.currentTimeMillis()));
      if (change.isPresent()) {
        pace.ifPresent(PollPace::appended);
      }
      return change.isPresent();
    } catch (IOException e) {
      throw location.cannot("write", e);
    }
  }

  private void failIfSuperseded(LogState state, Run run) {
    if (state.isDisabled()) {
      throw new DisabledException(location.describe());
    } else if (state.isSuperseded(run)) {
      throw new SupersededException(run, location.describe());
    }
  }
}
