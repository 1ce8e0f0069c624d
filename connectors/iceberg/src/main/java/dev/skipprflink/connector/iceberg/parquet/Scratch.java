package dev.skipprflink.connector.iceberg.parquet;

import java.util.List;

/** Working memory that all columns of a file share, so that it stays in the processor's cache. */
final class Scratch {
  private static final int MAX_KEPT_BYTES = 8 << 20;

  private final ByteSink copied = new ByteSink();
  private final ByteSink plain = new ByteSink();
  private final ByteSink encoded = new ByteSink();
  private final ByteSink page = new ByteSink();
  private final ByteSink compressed = new ByteSink();
  private int[] codes = new int[0];
  private int[] positions = new int[0];

  /** For a heap copy of an Arrow buffer. Like the other sinks, it is handed out empty. */
  ByteSink copied() {
    return emptied(copied);
  }

  ByteSink plain() {
    return emptied(plain);
  }

  ByteSink encoded() {
    return emptied(encoded);
  }

  ByteSink page() {
    return emptied(page);
  }

  ByteSink compressed() {
    return emptied(compressed);
  }

  /** For levels, or for dictionary ids. */
  int[] codes(int count) {
    if (codes.length < count) {
      codes = new int[count + count / 4];
    }
    return codes;
  }

  int[] positions(int count) {
    if (positions.length < count) {
      positions = new int[count + count / 4];
    }
    return positions;
  }

  /** Gives up the memory that a huge value took. */
  void trim() {
    for (ByteSink sink : List.of(copied, plain, encoded, page, compressed)) {
      if (sink.capacity() > MAX_KEPT_BYTES) {
        sink.release();
      }
    }
  }

  private static ByteSink emptied(ByteSink sink) {
    sink.resize(0);
    return sink;
  }
}
