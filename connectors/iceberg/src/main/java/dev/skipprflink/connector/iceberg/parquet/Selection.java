package dev.skipprflink.connector.iceberg.parquet;

/** Ascending positions in a vector. */
final class Selection {
  private final int[] positions;
  private final int count;

  private Selection(int[] positions, int count) {
    this.positions = positions;
    this.count = count;
  }

  static Selection first(int count) {
    return new Selection(null, count);
  }

  static Selection of(int[] positions, int count) {
    return count == 0 || positions[count - 1] == count - 1
        ? first(count)
        : new Selection(positions, count);
  }

  int count() {
    return count;
  }

  /** Whether these are the vector's first {@link #count} values, which can be copied at once. */
  boolean isPrefix() {
    return positions == null;
  }

  int position(int index) {
    return positions == null ? index : positions[index];
  }
}
