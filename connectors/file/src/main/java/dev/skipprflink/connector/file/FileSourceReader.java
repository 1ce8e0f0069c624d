package dev.skipprflink.connector.file;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.flink.JobFailures;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;

/** Asks for one split at a time, and reports outcomes only after the chunks that they speak of. */
final class FileSourceReader
    extends SingleThreadMultiplexSourceReaderBase<
        FileSplitReader.Fetched, Chunk, FileSplit, FileSplit> {
  private final FileSplitReader.Shared shared;

  FileSourceReader(FileSplitReader.Shared shared, SourceReaderContext context) {
    super(
        () -> new FileSplitReader(shared),
        (fetched, output, split) -> {
          fetched.chunks().forEach(output::collect);
          if (!fetched.outcomes().isEmpty()) {
            context.sendSourceEventToCoordinator(new Outcome.Event(fetched.outcomes()));
          }
        },
        context.getConfiguration(),
        context);
    this.shared = shared;
  }

  @Override
  public void start() {
    context.sendSplitRequest();
  }

  @Override
  public void close() {
    shared.abort();
    JobFailures.cleanUp(super::close);
    shared.folder.notices().summarise();
  }

  @Override
  protected void onSplitFinished(Map<String, FileSplit> finished) {
    context.sendSplitRequest();
  }

  @Override
  protected FileSplit initializedState(FileSplit split) {
    return split;
  }

  @Override
  protected FileSplit toSplitType(String splitId, FileSplit split) {
    return split;
  }
}
