package dev.skipprflink.sql.serve.flight;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Words failures as Flight's statuses, which carry a message and nothing else. */
final class Statuses {
  private static final Logger LOG = LoggerFactory.getLogger(Statuses.class);

  /** A message travels in a header, with three characters for a byte, and clients take 8 KiB. */
  private static final int MAX_ENCODED_LENGTH = 6_000;

  private static final int ENCODED_NON_ASCII = 12;

  private Statuses() {}

  static FlightRuntimeException of(CallStatus status, String message) {
    return status.withDescription(shortened(message)).toRuntimeException();
  }

  static FlightRuntimeException readOnly(String refused) {
    return of(
        CallStatus.UNAUTHORIZED,
        "Flight SQL is read-only, and cannot run "
            + refused
            + ". Only these run: SELECT, EXPLAIN, DESCRIBE, SHOW TABLES.");
  }

  /** What went wrong is taken to be the statement's fault, unless the storage had a part in it. */
  static FlightRuntimeException explain(Throwable failure) {
    if (failure instanceof FlightRuntimeException worded) {
      return worded;
    }
    Optional<ForbiddenException> outOfBounds =
        ExceptionUtils.findThrowable(failure, ForbiddenException.class);
    if (outOfBounds.isPresent()) {
      return of(CallStatus.UNAUTHORIZED, outOfBounds.get().getMessage());
    } else if (failure instanceof TransientException) {
      return of(CallStatus.UNAVAILABLE, failure.getMessage());
    } else if (failure instanceof SkipprException) {
      boolean storage = ExceptionUtils.findThrowable(failure, IOException.class).isPresent();
      return of(storage ? CallStatus.INTERNAL : CallStatus.INVALID_ARGUMENT, failure.getMessage());
    }
    LOG.warn("A Flight SQL call failed: {}", failure.toString());
    LOG.debug("Where it failed", failure);
    return of(CallStatus.INTERNAL, "The server could not answer: " + failure);
  }

  static <T> T attempt(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException | Error e) { // Else the client would be told nothing.
      throw explain(e);
    }
  }

  /** For a step whose failure cannot be the statement's fault. */
  static <T> T reading(String action, IcebergFailures.Step<T> step) {
    try {
      return IcebergFailures.attempt(action, step);
    } catch (SkipprException e) {
      throw e instanceof TransientException ? e : of(CallStatus.INTERNAL, e.getMessage());
    }
  }

  private static String shortened(String message) {
    int encoded = 0;
    for (int at = 0; at < message.length(); at = message.offsetByCodePoints(at, 1)) {
      char next = message.charAt(at);
      encoded += next >= ' ' && next < '~' && next != '%' ? 1 : ENCODED_NON_ASCII;
      if (encoded > MAX_ENCODED_LENGTH) {
        return message.substring(0, at) + "...";
      }
    }
    return message;
  }
}
