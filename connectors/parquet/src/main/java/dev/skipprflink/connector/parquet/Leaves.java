package dev.skipprflink.connector.parquet;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.PrimitiveConverter;

/** A place in each stored column of one row group. */
final class Leaves {
  /** Values are pulled from the readers, so nothing is ever pushed to this. */
  private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

  private final ColumnReader[] readers;
  private final long[] remaining;

  Leaves(
      SeekableByteChannel channel,
      Footer footer,
      Footer.Group group,
      List<ColumnDescriptor> columns)
      throws IOException {
    if (group.chunks().size() != columns.size()) {
      throw new IOException("a row group with other columns than the file");
    }
    readers = new ColumnReader[columns.size()];
    remaining = new long[columns.size()];
    for (int leaf = 0; leaf < readers.length; leaf++) {
      ChunkPages pages = new ChunkPages(channel, group.chunks().get(leaf), footer.start());
      readers[leaf] = new ColumnReaderImpl(columns.get(leaf), pages, UNUSED, footer.writer());
      remaining[leaf] = pages.getTotalValueCount();
    }
  }

  /** The reader of a column, at its current entry. */
  ColumnReader at(int leaf) {
    if (remaining[leaf] == 0) {
      throw new IllegalStateException("a column that ends before its rows do");
    }
    return readers[leaf];
  }

  /** Whether the current entry is a further element of a list at this repetition level. */
  boolean repeats(int leaf, int level) {
    return remaining[leaf] > 0 && readers[leaf].getCurrentRepetitionLevel() == level;
  }

  /** Moves past an entry whose value was read, or that has none. */
  void advance(int leaf) {
    remaining[leaf]--;
    readers[leaf].consume();
  }

  /** Moves past something that is null or empty, below this definition level, in each column. */
  void skipAbsent(int from, int to, int level) {
    for (int leaf = from; leaf < to; leaf++) {
      if (at(leaf).getCurrentDefinitionLevel() >= level) {
        throw new IllegalStateException("columns that disagree about a null");
      }
      advance(leaf);
    }
  }

  void skipRows(long rows) {
    for (int leaf = 0; leaf < readers.length; leaf++) {
      for (long row = 0; row < rows; row++) {
        do {
          skipEntry(leaf);
        } while (remaining[leaf] > 0 && !repeats(leaf, 0));
      }
    }
  }

  void skipEntry(int leaf) {
    ColumnReader reader = at(leaf);
    if (reader.getCurrentDefinitionLevel() == reader.getDescriptor().getMaxDefinitionLevel()) {
      reader.skip();
    }
    advance(leaf);
  }

  void requireEnd() {
    if (Arrays.stream(remaining).anyMatch(entries -> entries != 0)) {
      throw new IllegalStateException("a column that goes on after its rows");
    }
  }
}
