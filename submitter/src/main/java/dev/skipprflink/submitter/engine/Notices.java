package dev.skipprflink.submitter.engine;

import dev.skipprflink.submitter.output.Terminal;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/**
 * Warnings on their way to Python. They come from any thread, so the next call that sends anything
 * takes them along.
 */
final class Notices {
  /** More than this, with no call to take them, are in the log file alone. */
  private static final int MAX_WAITING = 1000;

  private final BlockingQueue<String> waiting = new ArrayBlockingQueue<>(MAX_WAITING);

  Terminal terminal() {
    return new Terminal(
        new PrintStream(OutputStream.nullOutputStream()), LineSink.to(waiting::offer), false);
  }

  List<String> take() {
    List<String> lines = new ArrayList<>();
    waiting.drainTo(lines);
    return lines;
  }
}
