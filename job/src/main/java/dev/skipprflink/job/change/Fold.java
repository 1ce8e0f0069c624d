package dev.skipprflink.job.change;

import dev.skipprflink.job.batch.ChangeKind;
import dev.skipprflink.job.batch.ChangeKinds;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.batch.RowCopies;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.segment.SliceReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/**
 * The last change to each key in a tail of the log. It holds keys and no rows. A table's current
 * rows are those from before the tail whose keys it does not touch, and the tail's survivors. Any
 * number of threads may read it.
 */
public final class Fold {
  private static final int ROW_BITS = 40;
  private static final int TRIED_UNSORTED = 1000;

  private final LogLocation log;
  private final Tail tail;
  private final Predicate<Key> share;
  private final Map<Key, Long> lastPlaces = new HashMap<>();
  private final BitSet hashes = new BitSet();
  private final int hashShift;
  private Key[] sorted;

  private Fold(LogLocation log, Tail tail, Predicate<Key> share) {
    this.log = log;
    this.tail = tail;
    this.share = share;
    // 64 to 128 bits for each change, up to 8 MiB.
    this.hashShift = Math.max(6, Long.numberOfLeadingZeros(tail.changes()) - Integer.SIZE - 6);
  }

  public static Fold of(LogLocation log, Tail tail) {
    return of(log, tail, key -> true);
  }

  /**
   * Of only a share of the keys, to bound the memory. A row with any other key does not survive.
   */
  public static Fold of(LogLocation log, Tail tail, Predicate<Key> share) {
    Fold fold = new Fold(log, tail, share);
    for (int slice = 0; slice < tail.slices().size(); slice++) {
      if (tail.slices().get(slice).effect().changes()) {
        fold.read(slice);
      }
    }
    return fold;
  }

  /** The ids of the key's columns. */
  public List<Integer> columns() {
    return tail.key();
  }

  public int size() {
    return lastPlaces.size();
  }

  public boolean touches(Key key) {
    return lastPlaces.containsKey(key);
  }

  /**
   * The same, and it leaves the builder empty. Most keys that it does not touch are never built.
   */
  public boolean touches(Key.Builder key) {
    if (hashes.get(key.keyHash() >>> hashShift)) {
      return touches(key.build());
    }
    key.clear();
    return false;
  }

  /** Both bounds count. */
  public boolean touchesAnyBetween(Key low, Key high) {
    // Among many scattered keys, one of the first few will do, and then none need be sorted.
    if (lastPlaces.keySet().stream()
        .limit(TRIED_UNSORTED)
        .anyMatch(key -> key.compareTo(low) >= 0 && key.compareTo(high) <= 0)) {
      return true;
    }
    Key[] keys = sorted();
    int found = Arrays.binarySearch(keys, low);
    int next = found < 0 ? -found - 1 : found;
    return next < keys.length && keys[next].compareTo(high) <= 0;
  }

  /**
   * The rows of a batch that no later one replaces, without the deletes.
   *
   * @param slice the number of the batch's slice in the tail
   * @param firstRow how many rows that slice has before the batch
   */
  public BitSet survivors(RowBatch batch, int slice, long firstRow) {
    IntFunction<Key> keys = BatchKeys.of(batch, columns());
    IntFunction<ChangeKind> kinds = ChangeKinds.of(batch);
    BitSet survivors = new BitSet();
    for (int row = 0; row < batch.rowCount(); row++) {
      Key key = keys.apply(row);
      survivors.set(
          row,
          kinds.apply(row) != ChangeKind.DELETE
              && share.test(key)
              && lastPlaces.getOrDefault(key, -1L) <= place(slice, firstRow + row));
    }
    return survivors;
  }

  /** Lends batches of all the survivors, in the log's order. */
  public void forEachSurviving(Consumer<RowBatch> out) {
    for (int next = 0; next < tail.slices().size(); next++) {
      int slice = next;
      forEachBatch(
          slice,
          (batch, firstRow) -> {
            BitSet rows = survivors(batch, slice, firstRow);
            if (!rows.isEmpty()) {
              try (RowBatch selected = RowCopies.select(batch, rows)) {
                out.accept(selected);
              }
            }
          });
    }
  }

  /** Lends the batches whose keys it touches. A key may come more than once. */
  public void forEachChanging(Consumer<RowBatch> out) {
    tail.slices().stream()
        .filter(slice -> slice.effect().changes())
        .forEach(slice -> SliceReader.forEach(log, slice, out));
  }

  private void read(int slice) {
    forEachBatch(
        slice,
        (batch, firstRow) -> {
          IntFunction<Key> keys = BatchKeys.of(batch, columns());
          for (int row = 0; row < batch.rowCount(); row++) {
            Key key = keys.apply(row);
            if (share.test(key)) {
              lastPlaces.put(key, place(slice, firstRow + row));
              hashes.set(key.hashCode() >>> hashShift);
            }
          }
        });
  }

  private void forEachBatch(int slice, ObjLongConsumer<RowBatch> action) {
    AtomicLong rows = new AtomicLong();
    SliceReader.forEach(
        log,
        tail.slices().get(slice),
        batch -> action.accept(batch, rows.getAndAdd(batch.rowCount())));
  }

  private synchronized Key[] sorted() {
    if (sorted == null) {
      sorted = lastPlaces.keySet().toArray(Key[]::new);
      Arrays.sort(sorted);
    }
    return sorted;
  }

  private static long place(int slice, long row) {
    return (long) slice << ROW_BITS | row;
  }
}
