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

  TableState(Summary.Table stored) {
    schema = stored.schema();
    reclaimed = stored.reclaimed();
    totalRows = stored.totalRows();
    stored.commits().forEach(commit -> commits.put(commit.entry().number(), commit));
  }

  public TableSchema schema() {
    return schema;
  }

  /** The commits with a higher entry number that the log still holds, oldest first. */
  public List<Commit> commitsAfter(long entryNumber) {
    return List.copyOf(commits.tailMap(entryNumber, false).values());
  }

  /** The number of the last commit that was delivered and removed from the log, or zero. */
  public long reclaimedThrough() {
    return reclaimed.number();
  }

  /** All rows committed since the last reset, whether the log still holds them or not. */
  public long totalRows() {
    return totalRows;
  }

  /** Whether the entry is the last reclaimed commit, or a later one. */
  boolean knows(EntryRef entry) {
    Commit commit = commits.get(entry.number());
    return entry.equals(commit == null ? reclaimed : commit.entry());
  }

  boolean hasCommitsThrough(long entryNumber) {
    return commits.floorKey(entryNumber) != null;
  }

  void setSchema(TableSchema schema) {
    this.schema = schema;
  }

  void add(Commit commit) {
    commits.put(commit.entry().number(), commit);
    totalRows += commit.rows();
  }

  /** Removes and returns the commits up to and with this entry number. */
  List<Commit> reclaim(long through) {
    Map<Long, Commit> delivered = commits.headMap(through, true);
    List<Commit> removed = List.copyOf(delivered.values());
    delivered.clear();
    if (!removed.isEmpty()) {
      reclaimed = removed.get(removed.size() - 1).entry();
    }
    return removed;
  }

  Summary.Table toSummary() {
    return new Summary.Table(schema, commitsAfter(0), reclaimed, totalRows);
  }
}
