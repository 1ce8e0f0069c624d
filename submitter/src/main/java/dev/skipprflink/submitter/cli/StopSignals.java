package dev.skipprflink.submitter.cli;

import dev.skipprflink.submitter.benchmark.ScratchFolder;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the first SIGTERM or Ctrl-C into a request to stop, and lets the second end the process. A
 * shutdown hook would not do: Flink's own hooks would tear the cluster down beside it.
 */
final class StopSignals {
  private static final Logger LOG = LoggerFactory.getLogger(StopSignals.class);
  private static final Map<String, Integer> EXIT_CODES = Map.of("INT", 130, "TERM", 143);

  private static final Duration POLL = Duration.ofMillis(50);

  private StopSignals() {}

  /** Returns once {@code ended} holds. */
  static void await(BooleanSupplier ended) {
    while (!ended.getAsBoolean()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  static BooleanSupplier install() {
    AtomicBoolean requested = new AtomicBoolean();
    EXIT_CODES.forEach(
        (name, exitCode) ->
            handle(
                name,
                () -> {
                  if (requested.getAndSet(true)) {
                    ScratchFolder.deleteAllAndHalt(exitCode);
                  }
                  LOG.info("Stopping on SIG{}", name);
                }));
    return requested::get;
  }

  /** By reflection, because naming sun.misc.Signal draws a warning that cannot be suppressed. */
  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              handler.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      LOG.info("SIG{} will end the process at once", name, e);
    }
  }
}
