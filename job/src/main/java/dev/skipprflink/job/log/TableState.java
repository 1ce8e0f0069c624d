package dev.skipprflink.job.log;

import dev.skipprflink.job.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What the log knows of one table. It changes as the log that it came from is read on. */
public final class TableState {
  private final NavigableMap<Long, Commit> commits = new TreeMap<>();
  private TableSchema schema;
  private EntryRef reclaimed;
  private long totalRows;
  private long closedThrough;

  TableState(Summary.Table stored) {
    schema = stored.schema();
    reclaimed = stored.reclaimed();
    totalRows = stored.totalRows();
    closedThrough = stored.closedThrough();
    stored.commits().forEach(commit -> commits.put(commit.entry().number(), commit));
  }

  public TableSchema schema() {
    return schema;
  }

  /** The commits with a higher entry number that a destination is to get, oldest first. */
  public List<Commit> commitsAfter(long entryNumber) {
    return commits.tailMap(entryNumber, false).values().stream()
        .filter(commit -> !commit.carried())
        .toList();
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
  long closedAndDeliveredThrough(long deliveredThrough) {
    List<Commit> undelivered = commitsAfter(deliveredThrough);
    return undelivered.isEmpty()
        ? closedThrough
        : Math.min(closedThrough, undelivered.get(0).entry().number() - 1);
  }

  void close(long through) {
    closedThrough = through;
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

  void setSchema(TableSchema schema) {
    this.schema = schema;
  }

  /** {@code fresh}: whether its rows are new to the table. */
  void add(Commit commit, boolean fresh) {
    commits.put(commit.entry().number(), commit);
    totalRows += fresh ? commit.rows() : 0;
  }

  /** Removes and returns the commits up to and with this entry number. */
  List<Commit> reclaim(long through) {
    Map<Long, Commit> delivered = commits.headMap(through, true);
    List<Commit> removed = List.copyOf(delivered.values());
    delivered.clear();
    // No destination is behind for lacking deadletters that are closed.
    if (!removed.isEmpty() && through > closedThrough) {
      reclaimed = removed.get(removed.size() - 1).entry();
    }
    return removed;
  }

  Summary.Table toSummary() {
    return new Summary.Table(
        schema, List.copyOf(commits.values()), reclaimed, totalRows, closedThrough);
  }
}
