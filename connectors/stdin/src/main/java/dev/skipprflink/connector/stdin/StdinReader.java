package dev.skipprflink.connector.stdin;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.PayloadChunks;
import dev.skipprflink.job.connector.SerialReader;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.ExceptionUtils;

/** Reads on a thread that nobody waits for, since a read of a pipe cannot be interrupted. */
final class StdinReader extends SerialReader {
  private static final Duration PATIENCE = Duration.ofMillis(150);
  private static final int CHUNKS_AHEAD = 2;

  private final Supplier<InputStream> input;
  private final ReadOptions options;
  private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(CHUNKS_AHEAD);
  private Thread thread;
  private volatile boolean ended;
  private volatile Throwable failure;

  StdinReader(Supplier<InputStream> input, ReadOptions options) {
    this.input = input;
    this.options = options;
  }

  @Override
  protected void begin(SerialSource.Start start) {
    PatientInput in = new PatientInput(input.get(), PATIENCE);
    Payload payload = new Payload("stdin", "", start.key(), start.offset());
    thread = DaemonThreads.named("stdin").newThread(() -> readAll(in, payload));
    thread.start();
  }

  private void readAll(PatientInput in, Payload payload) {
    try (PayloadChunks read = new PayloadChunks(in, payload, options, Map.of())) {
      for (Optional<Chunk> chunk = read.next(); chunk.isPresent(); chunk = read.next()) {
        chunks.put(chunk.get());
        wake();
        in.renew();
      }
    } catch (IOException e) {
      failure = new SkipprException("Cannot read standard input: " + IoFailures.reason(e) + ".", e);
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e;
    }
    ended = true;
    wake();
  }

  @Override
  protected InputStatus poll(Consumer<Chunk> out) {
    boolean last = ended; // Before the queue is looked at, so that the final chunk is not missed.
    Chunk chunk = chunks.poll();
    if (chunk != null) {
      out.accept(chunk);
      return InputStatus.MORE_AVAILABLE;
    }
    if (last && failure != null) {
      ExceptionUtils.rethrow(failure);
    }
    return last ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public void close() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
