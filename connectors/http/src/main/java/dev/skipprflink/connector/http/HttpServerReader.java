package dev.skipprflink.connector.http;

import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.connector.SerialReader;
import dev.skipprflink.job.connector.SerialSource;
import dev.skipprflink.job.flink.SingleSplitEnumerator;
import dev.skipprflink.job.io.Announcements;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.core.io.InputStatus;

/**
 * Emits each request between two barriers, and answers it once a checkpoint with a later barrier
 * has completed. That may be any later one, since checkpoints fail and notifications get lost.
 */
final class HttpServerReader extends SerialReader {

  /** A request that was emitted after the barrier of this checkpoint. */
  private record Emitted(long afterCheckpoint, Consumer<Reply> reply) {}

  private final HttpServerSource source;
  private final Consumer<SourceEvent> enumerator;
  private final Queue<Post> arrived = new ConcurrentLinkedQueue<>();
  private final Queue<Emitted> emitted = new ArrayDeque<>();
  private Listener listener;
  private PostParser parser;
  private boolean once;
  private long lastCheckpoint = Long.MIN_VALUE;

  /** A job starts at the quicker pace. */
  private boolean hurrying = true;

  HttpServerReader(HttpServerSource source, Consumer<SourceEvent> enumerator) {
    this.source = source;
    this.enumerator = enumerator;
  }

  @Override
  protected void begin(SerialSource.Start start) {
    once = start.once();
    listener =
        new Listener(
            source.address(),
            source.gate(),
            source.limits(),
            post -> {
              arrived.add(post);
              wake();
            });
    String url = source.url(listener.port());
    parser = new PostParser(url, start, source.options(), source.limits());
    Announcements.tell(
        "Listening on " + url + (source.token() == null ? ", with no auth_token" : ""));
  }

  @Override
  protected InputStatus poll(Consumer<Chunk> out) {
    Post post = arrived.poll();
    if (post != null) {
      emit(post, out);
    }
    if (hurrying == emitted.isEmpty()) {
      hurrying = !hurrying;
      enumerator.accept(new SingleSplitEnumerator.Hurry(hurrying));
    } else if (post == null
        && once
        && !hurrying
        && listener.silence().compareTo(source.onceIdle()) >= 0) {
      return InputStatus.END_OF_INPUT;
    }
    return post == null ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
  }

  private void emit(Post post, Consumer<Chunk> out) {
    PostParser.Parsed parsed = parser.parse(post);
    if (parsed.refusal().isPresent()) {
      post.reply().accept(parsed.refusal().get());
    } else {
      parsed.chunks().forEach(out);
      emitted.add(new Emitted(lastCheckpoint, post.reply()));
    }
  }

  /** Checkpoints also serve as the clock by which silence is noticed. */
  @Override
  public List<SerialSource.Start> snapshotState(long checkpointId) {
    lastCheckpoint = checkpointId;
    wake();
    return List.of();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    while (!emitted.isEmpty() && emitted.peek().afterCheckpoint() < checkpointId) {
      emitted.remove().reply().accept(Reply.COMMITTED);
    }
    wake();
  }

  @Override
  public void close() {
    if (listener != null) {
      listener.close();
    }
  }
}
