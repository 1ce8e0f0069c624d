package dev.skipprflink.connector.iceberg;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.iceberg.aws.ServiceFailures;
import dev.skipprflink.connector.iceberg.rest.CatalogRefusal;
import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.util.Optional;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;

/** Words Iceberg's failures for the user. */
public final class IcebergFailures {
  /** A call into Iceberg. */
  public interface Step<T> {
    T call() throws IOException;
  }

  private IcebergFailures() {}

  /** Runs the step. {@code action} is what it does, such as "write to the table /lake/raw/a". */
  public static <T> T attempt(String action, Step<T> step) {
    try {
      return step.call();
    } catch (IOException | RuntimeException e) {
      throw explain(action, e);
    }
  }

  /** The failure in words for the user, or else the unchecked failure itself. */
  public static RuntimeException explain(String action, Exception failure) {
    Optional<SkipprException> worded = wordCause(action, failure);
    // Iceberg is also unsure after a plain refusal, which no retry would mend.
    if (failure instanceof CommitStateUnknownException
        && worded.map(TransientException.class::isInstance).orElse(true)) {
      return new TransientException(
          "Cannot tell whether the attempt to "
              + action
              + " took effect ("
              + failure.getCause().getMessage()
              + "). Run the command again: it asks the table, and delivers no row twice.",
          failure);
    }
    if (worded.isPresent()) {
      return worded.get();
    }
    if (failure instanceof CommitFailedException
        || failure instanceof AlreadyExistsException
        || failure instanceof NoSuchTableException
        || failure instanceof NotFoundException) {
      return new TransientException(
          "Cannot " + action + ": " + failure.getMessage() + ". Run the command again.", failure);
    }
    return (RuntimeException) failure;
  }

  private static Optional<SkipprException> wordCause(String action, Exception failure) {
    IOException io = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SkipprException ours) {
        return Optional.of(ours);
      } else if (cause instanceof CatalogRefusal refusal) {
        return Optional.of(refusal.cannot(action));
      } else if (isFromAws(cause)) {
        return Optional.of(ServiceFailures.cannot(action, cause));
      } else if (io == null && cause instanceof IOException first) {
        io = first;
      }
    }
    return Optional.ofNullable(io).map(cause -> IoFailures.cannot(action, cause));
  }

  /** By name, so that a local pipeline loads no class of the SDK. */
  private static boolean isFromAws(Throwable cause) {
    return cause.getClass().getName().startsWith("software.amazon.awssdk.");
  }
}
