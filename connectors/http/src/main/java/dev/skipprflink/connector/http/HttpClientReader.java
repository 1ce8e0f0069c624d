package dev.skipprflink.connector.http;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialReader;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.io.DaemonThreads;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.core.io.InputStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches in the background, one response at a time, and emits each between two barriers. Its
 * position notes the run and the time, so an attempt after a failover knows what has landed.
 */
final class HttpClientReader extends SerialReader {
  private static final Logger LOG = LoggerFactory.getLogger(HttpClientReader.class);
  private static final String RUN = "run";
  private static final String FETCHED_AT = "fetched_at";

  private final HttpClientSource source;
  private final Fetcher fetcher;
  private final ScheduledExecutorService background =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("http-client"));
  private SerialSource.Start start;
  private long offset;
  private volatile long sentMillis;

  /** Null once there is nothing more to fetch. */
  private CompletableFuture<Response> fetch;

  HttpClientReader(HttpClientSource source) {
    this.source = source;
    this.fetcher = new Fetcher(source.request());
  }

  @Override
  protected void begin(SerialSource.Start given) {
    start = given;
    offset = start.offset();
    if (!source.run().equals(start.note().get(RUN))) {
      fetchAfter(0);
    } else {
      sentMillis = Long.parseLong(start.note().get(FETCHED_AT));
      planNext();
    }
  }

  @Override
  protected InputStatus poll(Consumer<Chunk> out) {
    if (fetch != null && fetch.isDone()) {
      take().ifPresent(response -> emit(response, out));
      planNext();
    }
    return fetch == null ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
  }

  private Optional<Response> take() {
    try {
      return Optional.of(fetch.join());
    } catch (CompletionException e) {
      if (start.once() || !(e.getCause() instanceof FetchException)) {
        throw e;
      }
      LOG.warn(
          "{} It is sent again every {} s.",
          e.getCause().getMessage(),
          source.period().toSeconds());
      return Optional.empty();
    }
  }

  private void emit(Response response, Consumer<Chunk> out) {
    try (response) {
      Map<String, String> note = Map.of(RUN, source.run(), FETCHED_AT, Long.toString(sentMillis));
      offset = response.read(start.key(), offset, source.options(), note, out);
    }
  }

  private void planNext() {
    fetch = null;
    if (!start.once()) {
      long passed =
          Math.max(0, System.currentTimeMillis() - sentMillis); // The clock may be set back.
      fetchAfter(source.period().toMillis() - passed);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the fetch.
  private void fetchAfter(long millis) {
    CompletableFuture<Response> result = new CompletableFuture<>();
    fetch = result;
    background.schedule(() -> fetchInto(result), millis, TimeUnit.MILLISECONDS);
  }

  private void fetchInto(CompletableFuture<Response> result) {
    sentMillis = System.currentTimeMillis();
    try {
      result.complete(fetcher.fetch());
    } catch (InterruptedException | RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
    wake();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed fetch has nothing to close.
  public void close() {
    background.shutdownNow();
    if (fetch != null) {
      fetch.thenAccept(Response::close);
    }
  }
}
