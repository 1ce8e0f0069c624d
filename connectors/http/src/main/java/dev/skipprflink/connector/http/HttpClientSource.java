package dev.skipprflink.connector.http;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.log.Run;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;

/**
 * One request, sent once under {@code --once} and otherwise every {@code period}.
 *
 * @param run the token of the run that holds this source
 */
record HttpClientSource(RequestPlan request, ReadOptions options, Duration period, String run)
    implements SerialSource {
  private static final String NAMESPACE = "http";

  @Override
  public Optional<String> namespace() {
    return Optional.of(NAMESPACE);
  }

  @Override
  public HttpClientSource forRun(Run holder) {
    return new HttpClientSource(request, options, period, holder.token());
  }

  @Override
  public void sample(Consumer<Lines> sink) {
    try (Response response = new Fetcher(request).fetch()) {
      response.read(NAMESPACE, 0, options, Map.of(), chunk -> sink.accept(chunk.lines()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for a response", e);
    }
  }

  @Override
  public SourceReader<Chunk, Start> reader(SourceReaderContext context) {
    return new HttpClientReader(this);
  }
}
