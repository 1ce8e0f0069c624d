package dev.skipprflink.job.log;

import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What the log knows of one table. It changes as the log that it came from is read on. */
public final class TableState {
  private final NavigableMap<Long, Commit> commits = new TreeMap<>();
  private final long droppedEntry;
  private TableSchema schema;
  private List<Integer> key;
  private EntryRef reclaimed;
  private long totalRows;
  private long closedThrough;
  private long totalBytes;
  private long committedMillis;
  private long deliveredThrough;
  private long deliveredMillis;

  // Running sums, since the figures are taken at every commit and an outage holds many commits.
  private Volume held;
  private Volume undelivered;
  private long openRows;

  TableState(Summary.Table stored) {
    schema = stored.schema();
    key = stored.key();
    droppedEntry = stored.droppedEntry();
    reclaimed = stored.reclaimed();
    totalRows = stored.totalRows();
    closedThrough = stored.closedThrough();
    stored.commits().forEach(commit -> commits.put(commit.entry().number(), commit));
    deliveredThrough = Math.max(stored.deliveredThrough(), reclaimed.number());
    deliveredMillis = stored.deliveredMillis();
    held = Volume.of(commits.values());
    undelivered = Volume.of(commitsAfter(deliveredThrough));
    openRows = Volume.of(openCommits()).rows();
    // An older summary lacks these two, and its commits tell what can still be known of them.
    boolean older = stored.committedMillis() == 0 && !commits.isEmpty();
    totalBytes = older ? Math.max(stored.totalBytes(), held.bytes()) : stored.totalBytes();
    committedMillis =
        older ? commits.lastEntry().getValue().timeMillis() : stored.committedMillis();
  }

  public TableSchema schema() {
    return schema;
  }

  /** The ids of the columns that identify its rows since the last truncate; empty if none do. */
  public List<Integer> key() {
    return key;
  }

  /** The commits with a higher entry number that a destination is to get, oldest first. */
  public List<Commit> commitsAfter(long entryNumber) {
    return commits.tailMap(entryNumber, false).values().stream()
        .filter(commit -> !commit.carried())
        .toList();
  }

  /** The oldest of {@link #commitsAfter}. */
  public Optional<Commit> firstAfter(long entryNumber) {
    // Not a stream, which would first count the whole tail.
    for (Commit commit : commits.tailMap(entryNumber, false).values()) {
      if (!commit.carried()) {
        return Optional.of(commit);
      }
    }
    return Optional.empty();
  }

  /** The sum of {@link #commitsAfter}. It takes no time for {@link #deliveredThrough}. */
  public Volume volumeAfter(long entryNumber) {
    return entryNumber == deliveredThrough ? undelivered : Volume.of(commitsAfter(entryNumber));
  }

  /** The sum of all commits that are still in the log. */
  public Volume held() {
    return held;
  }

  /** The rows of {@link #openCommits}. */
  public long openRows() {
    return openRows;
  }

  /**
   * How far the log has heard that the table is delivered. This is for figures only: it follows the
   * marker, which alone decides what is delivered.
   */
  public long deliveredThrough() {
    return deliveredThrough;
  }

  /** When the log last heard of a delivery, or zero. */
  public long deliveredMillis() {
    return deliveredMillis;
  }

  /** The time of the last commit, or zero. */
  public long committedMillis() {
    return committedMillis;
  }

  /** The size of {@link #totalRows}. */
  public long totalBytes() {
    return totalBytes;
  }

  /** Of the deadletter table: the commits that were neither replayed nor purged, oldest first. */
  public List<Commit> openCommits() {
    return List.copyOf(commits.tailMap(closedThrough, false).values());
  }

  /** Of the deadletter table: the commits up to and with this entry number are closed. */
  public long closedThrough() {
    return closedThrough;
  }

  /** How far the deadletter table can be reclaimed: closed, and delivered if it is to be. */
  long closedAndDeliveredThrough(long delivered) {
    return firstAfter(delivered)
        .map(waiting -> Math.min(closedThrough, waiting.entry().number() - 1))
        .orElse(closedThrough);
  }

  void close(long through) {
    closedThrough = through;
    openRows = Volume.of(openCommits()).rows();
  }

  /** The number of the last commit that was delivered and removed from the log, or zero. */
  public long reclaimedThrough() {
    return reclaimed.number();
  }

  /** All rows committed since the last reset, whether the log still holds them or not. */
  public long totalRows() {
    return totalRows;
  }

  /** Whether the entry is the last reclaimed commit, a later one, or a closed one. */
  boolean knows(EntryRef entry) {
    Commit commit = commits.get(entry.number());
    return commit == null
        ? entry.equals(reclaimed) || entry.number() <= closedThrough
        : entry.equals(commit.entry());
  }

  boolean hasCommitsThrough(long entryNumber) {
    return commits.floorKey(entryNumber) != null;
  }

  /** The number of the DROP TABLE since the last reset, or zero. */
  long droppedEntry() {
    return droppedEntry;
  }

  /** Whether a DROP has left nothing of it to show. */
  boolean isGone() {
    return schema.wasForgotten() && totalRows == 0;
  }

  List<Commit> commits() {
    return List.copyOf(commits.values());
  }

  void setSchema(TableSchema schema) {
    this.schema = schema;
  }

  /** {@code fresh}: whether its rows are new to the table. */
  void add(Commit commit, boolean fresh) {
    commits.put(commit.entry().number(), commit);
    commit.slices().forEach(slice -> key = slice.effect().key());
    Volume added = Volume.of(commit.slices().stream());
    totalRows += fresh ? added.rows() : 0;
    totalBytes += fresh ? added.bytes() : 0;
    committedMillis = commit.timeMillis();
    held = held.plus(added);
    undelivered = commit.carried() ? undelivered : undelivered.plus(added);
    openRows += added.rows();
  }

  /** Whether delivery up to {@code through} is news, beside a reclaim up to {@code reclaiming}. */
  boolean isNewlyDelivered(long through, long reclaiming) {
    long known =
        reclaiming > closedThrough ? Math.max(deliveredThrough, reclaiming) : deliveredThrough;
    return firstAfter(known).filter(commit -> commit.entry().number() <= through).isPresent();
  }

  void deliver(long through, long timeMillis) {
    Long last = commits.floorKey(through);
    if (last != null && last > deliveredThrough) {
      undelivered = undelivered.minus(undeliveredThrough(last));
      deliveredThrough = last;
      deliveredMillis = timeMillis;
    }
  }

  private Volume undeliveredThrough(long through) {
    return Volume.of(
        commits
            .subMap(deliveredThrough, false, Math.max(deliveredThrough, through), true)
            .values()
            .stream()
            .filter(commit -> !commit.carried())
            .toList());
  }

  /** Removes and returns the commits up to and with this entry number. */
  List<Commit> reclaim(long through, long timeMillis) {
    if (through > closedThrough) {
      deliver(through, timeMillis);
    }
    undelivered = undelivered.minus(undeliveredThrough(through));
    Map<Long, Commit> delivered = commits.headMap(through, true);
    List<Commit> removed = List.copyOf(delivered.values());
    delivered.clear();
    held = held.minus(Volume.of(removed));
    openRows -=
        Volume.of(
                removed.stream().filter(commit -> commit.entry().number() > closedThrough).toList())
            .rows();
    // No destination is behind for lacking deadletters that are closed.
    if (!removed.isEmpty() && through > closedThrough) {
      reclaimed = removed.get(removed.size() - 1).entry();
    }
    return removed;
  }

  Summary.Table toSummary() {
    return new Summary.Table(
        schema,
        List.copyOf(commits.values()),
        reclaimed,
        totalRows,
        closedThrough,
        totalBytes,
        committedMillis,
        deliveredThrough,
        deliveredMillis,
        key,
        droppedEntry);
  }
}
