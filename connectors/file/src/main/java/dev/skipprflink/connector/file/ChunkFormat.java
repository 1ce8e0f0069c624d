package dev.skipprflink.connector.file;

import dev.skipprflink.job.connector.Chunk;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.SingletonResultIterator;

/** Lets Flink's file connector read our splits, on its fetcher thread and ahead of the decoder. */
final class ChunkFormat implements BulkFormat<Chunk, LineSplit> {
  private static final long serialVersionUID = 1L;

  @Override
  public Reader<Chunk> createReader(Configuration config, LineSplit split) {
    LineSplitReader lines = new LineSplitReader(split);
    return new Reader<>() {
      @Override
      public RecordIterator<Chunk> readBatch() {
        return lines.next().map(ChunkFormat::alone).orElse(null);
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  @Override
  public Reader<Chunk> restoreReader(Configuration config, LineSplit split) {
    throw new IllegalStateException("splits are never restored: the log holds the positions");
  }

  @Override
  public boolean isSplittable() {
    return true;
  }

  @Override
  public TypeInformation<Chunk> getProducedType() {
    return TypeInformation.of(Chunk.class);
  }

  private static RecordIterator<Chunk> alone(Chunk chunk) {
    SingletonResultIterator<Chunk> one = new SingletonResultIterator<>();
    one.set(chunk, chunk.lines().offset(), 1);
    return one;
  }
}
