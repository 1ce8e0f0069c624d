package dev.skipprflink.connector.file;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Chunk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;

/** Reads splits on Flink's fetcher thread, ahead of the decoder. */
final class FileSplitReader implements SplitReader<FileSplitReader.Fetched, FileSplit> {
  private static final long FETCH_BYTES = 512 << 10;

  /** Some chunks, and the outcomes of the parts that ended with them. */
  record Fetched(List<Chunk> chunks, List<Outcome> outcomes) {}

  /** What the fetchers of one subtask share. Flink makes a new one whenever the last ran dry. */
  static final class Shared {
    final Folder folder;
    final FileOpener opener;
    volatile PartReader reading;
    volatile boolean closing;

    Shared(Folder folder) {
      this.folder = folder;
      this.opener = new FileOpener(folder);
    }

    /** Resuming a large archive can take minutes, and a stop must not wait for that. */
    void abort() {
      closing = true;
      Optional.ofNullable(reading).ifPresent(PartReader::abort);
    }
  }

  private final Shared shared;
  private final Queue<FileSplit> splits = new ArrayDeque<>();
  private int nextPart;
  private PartReader reader;

  FileSplitReader(Shared shared) {
    this.shared = shared;
  }

  @Override
  public RecordsWithSplitIds<Fetched> fetch() {
    RecordsBySplits.Builder<Fetched> result = new RecordsBySplits.Builder<>();
    FileSplit split = splits.peek();
    try {
      if (split != null && !shared.closing) {
        result.add(split, read(split));
        if (reader == null && nextPart == split.parts().size()) {
          result.addFinishedSplit(splits.remove().splitId());
          nextPart = 0;
        }
      }
    } catch (SkipprException e) {
      if (!shared.closing) {
        throw e;
      }
    }
    return result.build();
  }

  @Override
  public void handleSplitsChanges(SplitsChange<FileSplit> change) {
    splits.addAll(change.splits());
  }

  @Override
  public void wakeUp() {}

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }

  private Fetched read(FileSplit split) {
    Fetched fetched = new Fetched(new ArrayList<>(), new ArrayList<>());
    for (long bytes = 0;
        bytes < FETCH_BYTES && (reader != null || nextPart < split.parts().size()); ) {
      if (reader == null) {
        reader = new PartReader(split.parts().get(nextPart++), shared.folder, shared.opener);
        shared.reading = reader;
      }
      Optional<Chunk> chunk = reader.next();
      if (chunk.isPresent()) {
        fetched.chunks().add(chunk.get());
        bytes += chunk.get().lines().bytes().length;
      } else {
        reader.outcome().ifPresent(fetched.outcomes()::add);
        reader.close();
        reader = null;
      }
    }
    return fetched;
  }
}
