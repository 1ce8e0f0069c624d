package dev.skipprflink.connector.file;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.RecordSource;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.flink.PullEnumerator;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Position;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.file.src.impl.FileSourceReader;

/**
 * JSON Lines files, read by Flink's file connector. The splits are planned here, because they come
 * from the log's positions and not from Flink's state.
 *
 * @param longestPause the longest wait between two listings when it runs for ever
 */
record FileRecordSource(
    FileListing listing, boolean declaredJson, Duration longestPause, long splitBytes)
    implements RecordSource<LineSplit> {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  /** A large folder is listed less often, so that listing takes a tenth of the time at most. */
  private static final int PAUSE_PER_LISTING_TIME = 10;

  @Override
  public void sample(Consumer<Lines> sink) {
    listing.checkExists();
    for (LineSplit split : Sampler.choose(planner(Map.of()).plan())) {
      try (LineSplitReader reader = new LineSplitReader(split)) {
        for (Optional<Chunk> chunk = reader.next(); chunk.isPresent(); chunk = reader.next()) {
          sink.accept(chunk.get().lines());
        }
      } catch (IOException e) {
        throw IoFailures.cannot("read " + split.file(), e);
      }
    }
  }

  @Override
  public OptionalLong backlog(Map<String, Position> positions) {
    listing.checkExists();
    return OptionalLong.of(planner(positions).plan().stream().mapToLong(LineSplit::length).sum());
  }

  @Override
  public SplitEnumerator<LineSplit, Void> enumerator(
      SplitEnumeratorContext<LineSplit> context, Map<String, Position> positions, boolean once) {
    return new PullEnumerator<>(context, new Passes(planner(positions), once));
  }

  @Override
  public SourceReader<Chunk, LineSplit> reader(SourceReaderContext context) {
    return new FileSourceReader<>(context, new ChunkFormat(), context.getConfiguration());
  }

  private FilePlanner planner(Map<String, Position> positions) {
    return new FilePlanner(listing, declaredJson, splitBytes, positions, Clock.systemUTC());
  }

  private final class Passes implements PullEnumerator.Finder<LineSplit> {
    private final FilePlanner planner;
    private final boolean once;
    private OptionalLong dueNanos = OptionalLong.empty();

    Passes(FilePlanner planner, boolean once) {
      this.planner = planner;
      this.once = once;
    }

    @Override
    public Optional<List<LineSplit>> find() {
      long start = System.nanoTime();
      if (dueNanos.isPresent() && once) {
        return Optional.empty();
      }
      if (dueNanos.isPresent() && start - dueNanos.getAsLong() < 0) {
        return Optional.of(List.of());
      }
      List<LineSplit> splits = planner.plan();
      long end = System.nanoTime();
      Duration paced = Duration.ofNanos((end - start) * PAUSE_PER_LISTING_TIME);
      Duration pause =
          Collections.max(List.of(SHORTEST_PAUSE, Collections.min(List.of(paced, longestPause))));
      dueNanos = OptionalLong.of(end + pause.toNanos());
      return Optional.of(splits);
    }
  }
}
