package dev.skipprflink.connector.stdin;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.io.Announcements;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** The standard input of the process that runs the task. */
record StdinSource(ReadOptions options) implements SerialSource {
  @Override
  public Optional<String> namespace() {
    return Optional.of("stdin");
  }

  @Override
  public Optional<String> unrepeatableInput() {
    return Optional.of("standard input");
  }

  @Override
  public void sample(Consumer<Lines> sink) {
    Announcements.tell(
        "Stdin has nothing to sample, since reading would consume it. sync infers the schema from the records as they arrive.");
  }

  @Override
  public SourceReader<Chunk, Start> reader(SourceReaderContext context) {
    return new StdinReader(StandardInput::claim, options);
  }
}
