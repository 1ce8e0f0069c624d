package dev.skipprflink.job.connector;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/**
 * The reader of a {@link SerialSource}. Input arrives on threads of its own, which call {@link
 * #wake}; all else is called by the task's thread.
 */
public abstract class SerialReader implements SourceReader<Chunk, SerialSource.Start> {
  private volatile CompletableFuture<Void> available = new CompletableFuture<>();
  private boolean begun;

  /** Called once, when this attempt has fenced all earlier ones. */
  protected abstract void begin(SerialSource.Start start);

  /**
   * Never waits for input. No barrier comes between the chunks of one call: they commit together.
   */
  protected abstract InputStatus poll(Consumer<Chunk> out);

  /** Has {@link #poll} called again. */
  protected final void wake() {
    available.complete(null);
  }

  @Override
  public final void addSplits(List<SerialSource.Start> splits) {
    begin(splits.get(0));
    begun = true;
    wake();
  }

  @Override
  public final InputStatus pollNext(ReaderOutput<Chunk> output) {
    if (available.isDone()) {
      available = new CompletableFuture<>(); // Before looking for input, or a wake could be missed.
    }
    return begun ? poll(output::collect) : InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public final CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public List<SerialSource.Start> snapshotState(long checkpointId) {
    return List.of();
  }

  @Override
  public abstract void close();

  @Override
  public final void start() {}

  @Override
  public final void notifyNoMoreSplits() {}
}
