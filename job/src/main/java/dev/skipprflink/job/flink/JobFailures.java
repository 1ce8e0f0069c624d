package dev.skipprflink.job.flink;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.flink.util.function.SupplierWithException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells Flink which failures a restart cannot mend.
 *
 * @param warn whether to warn of the others: a job that restarts for ever would fail in silence
 */
public record JobFailures(boolean warn) implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(JobFailures.class);

  /** The failure to show to the user, if one of ours is among the causes. */
  public static Optional<SkipprException> explain(Throwable failure) {
    return ExceptionUtils.findThrowableSerializedAware(
        failure, SkipprException.class, JobFailures.class.getClassLoader());
  }

  /**
   * For what an operator does in {@code close}. An exception there, while its task is failing,
   * takes down the whole TaskManager; whatever is left behind, the next attempt sweeps.
   */
  public static void cleanUp(RunnableWithException step) {
    try {
      step.run();
    } catch (Exception e) {
      LOG.info("Could not clean up after a task", e);
    }
  }

  public void run(RunnableWithException step) {
    call(
        () -> {
          step.run();
          return null;
        });
  }

  public <T> T call(SupplierWithException<T, Exception> step) {
    try {
      return step.get();
    } catch (Exception e) {
      throw classify(e);
    }
  }

  private RuntimeException classify(Exception failure) {
    if (ExceptionUtils.findThrowable(failure, Classified.class).isPresent()) {
      return new Classified(failure); // An operator further down the chain has judged it.
    }
    if (failure instanceof CancelTaskException cancelled) {
      return cancelled;
    }
    Optional<SkipprException> ours = explain(failure);
    if (ours.isPresent() && !(ours.get() instanceof TransientException)) {
      return new Classified(new SuppressRestartsException(failure));
    }
    if (warn && !Thread.currentThread().isInterrupted()) {
      LOG.warn(
          "Will keep trying after this failure: {}",
          ours.map(Throwable::getMessage).orElseGet(failure::toString));
    }
    return new Classified(failure);
  }

  private static final class Classified extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Classified(Throwable cause) {
      super(cause);
    }
  }
}
