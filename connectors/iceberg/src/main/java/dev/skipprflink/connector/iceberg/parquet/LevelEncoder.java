package dev.skipprflink.connector.iceberg.parquet;

import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;

/** The definition or repetition levels of one page, which may gather several batches. */
final class LevelEncoder {
  private final int bitWidth;
  private final ByteSink runs = new ByteSink();

  // The last run stays open, so that any number of batches with one level cost a few bytes.
  private int openLevel;
  private int openCount;

  LevelEncoder(int maxLevel) {
    this.bitWidth = HybridRuns.bitWidth(maxLevel);
  }

  void addRepeated(int level, int count) {
    if (level != openLevel) {
      closeRun();
      openLevel = level;
    }
    openCount += count;
  }

  void add(int[] levels, int count) {
    closeRun();
    HybridRuns.write(levels, count, bitWidth, runs);
  }

  /** Whether the only levels are 0 and 1, as {@link #addBitmap} requires. */
  boolean isOneBit() {
    return bitWidth == 1;
  }

  void addBitmap(byte[] bitmap, int count) {
    closeRun();
    HybridRuns.writeBitmap(bitmap, count, runs);
  }

  int size() {
    return runs.size();
  }

  /** The levels as a page starts with them. The encoder is then empty. */
  BytesInput take() {
    if (bitWidth == 0) {
      openCount = 0;
      return BytesInput.empty();
    }
    closeRun();
    BytesInput levels = BytesInput.concat(BytesInput.fromInt(runs.size()), runs.bytes());
    runs.release();
    return levels;
  }

  private void closeRun() {
    if (openCount > 0) {
      HybridRuns.writeRepeated(openLevel, openCount, bitWidth, runs);
      openCount = 0;
    }
  }
}
