package dev.skipprflink.connector.iceberg.rest;

import dev.skipprflink.config.SkipprException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Turns the failures of Iceberg's REST client into {@link CatalogRefusal}s. */
record RestFailures(RestPlace place) {
  private static final int MAX_QUOTED = 300;

  /** Iceberg has no class for these statuses, and gives them only in its text. */
  private static final Pattern PASSING_STATUS = Pattern.compile("\\(code: (408|419|429|5\\d\\d),");

  private static final Pattern UNAUTHORIZED_STATUS =
      Pattern.compile("\\(code: 401,|(invalid|unauthorized)_(client|grant)");

  <T> T during(Supplier<T> request) {
    try {
      return request.get();
    } catch (RuntimeException e) {
      throw ofLoadedTable(e);
    }
  }

  /** A table's token may lapse while it is held. Loading it again signs in again. */
  RuntimeException ofLoadedTable(RuntimeException failure) {
    boolean lapsed = failure instanceof NotAuthorizedException && place.hasCredential();
    // Or its client was closed, because another table's token had lapsed.
    return lapsed || failure instanceof IllegalStateException
        ? new CatalogRefusal(
            "the session with the catalog has ended (" + quoted(failure) + ")", true)
        : of(failure);
  }

  /** Leaves alone what callers act on. */
  RuntimeException of(RuntimeException failure) {
    if (failure instanceof SkipprException
        || failure instanceof CatalogRefusal
        || failure instanceof NoSuchTableException
        || failure instanceof AlreadyExistsException
        || failure instanceof NoSuchNamespaceException) {
      return failure;
    }
    if (failure instanceof CommitStateUnknownException unknown
        && unknown.getCause() instanceof RuntimeException cause) {
      return of(cause);
    }
    if (failure instanceof software.amazon.awssdk.core.exception.SdkException) {
      return failure; // There were no credentials to sign with.
    }
    String answer = "the catalog answered '" + quoted(failure) + "'";
    if (failure instanceof NotAuthorizedException
        || UNAUTHORIZED_STATUS.matcher(quoted(failure)).find()) {
      return new CatalogRefusal(answer + ". Check the sink's token or credential", false);
    } else if (failure instanceof ForbiddenException) {
      return new CatalogRefusal(
          answer + ". Grant that right in the catalog, to whoever the sink signs in as", false);
    } else if (failure instanceof NoSuchWarehouseException) {
      return new CatalogRefusal(answer + ". Check the sink's warehouse and uri", false);
    } else if (failure instanceof ServiceFailureException
        || failure instanceof ServiceUnavailableException
        || PASSING_STATUS.matcher(quoted(failure)).find()) {
      return new CatalogRefusal(answer, true);
    } else if (failure.getCause() instanceof IOException io) {
      return unanswered(io);
    }
    return new CatalogRefusal(answer + ". Check the sink's uri, warehouse and properties", false);
  }

  private CatalogRefusal unanswered(IOException cause) {
    if (cause.getClass().getName().contains(".jackson.")) {
      return new CatalogRefusal(
          "the answer is not that of an Iceberg catalog. Check the sink's uri", false);
    }
    String reason =
        cause instanceof UnknownHostException
            ? "unknown host " + cause.getMessage()
            : quoted(cause);
    return new CatalogRefusal("the catalog did not answer (" + reason + ")", true);
  }

  /** Its message, on one line and without secrets. */
  String quoted(Exception failure) {
    String text =
        place
            .withoutSecrets(
                Objects.requireNonNullElse(
                    failure.getMessage(), failure.getClass().getSimpleName()))
            .replaceAll("\\s+", " ")
            .strip();
    return text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
  }
}
