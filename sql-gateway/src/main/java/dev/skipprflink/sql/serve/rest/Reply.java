package dev.skipprflink.sql.serve.rest;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.connector.iceberg.IcebergFailures;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A status and its JSON. An error has the REST specification's shape, and no stack trace. */
final class Reply {
  static final Reply DONE = new Reply(204, new byte[0]);
  static final Reply UNAUTHORIZED =
      error(
          401,
          "NotAuthorizedException",
          "Send the server's token in the header 'Authorization: Bearer <token>'.");
  static final Reply TOO_LARGE =
      error(
          413,
          "BadRequestException",
          "A request has at most " + (RestEndpoint.MAX_BODY_BYTES >> 20) + " MiB.");

  private static final Logger LOG = LoggerFactory.getLogger(Reply.class);
  private static final int MAX_MESSAGE = 2_000;

  /** What the client has done wrong. Clients tell some of these apart by the class's name. */
  private static final Map<Class<?>, Integer> REFUSALS =
      Map.ofEntries(
          Map.entry(BadRequestException.class, 400),
          Map.entry(IllegalArgumentException.class, 400),
          Map.entry(ValidationException.class, 400),
          Map.entry(ForbiddenException.class, 403),
          Map.entry(NoSuchNamespaceException.class, 404),
          Map.entry(NoSuchTableException.class, 404),
          Map.entry(UnsupportedOperationException.class, 406),
          Map.entry(AlreadyExistsException.class, 409),
          Map.entry(CommitFailedException.class, 409),
          Map.entry(NamespaceNotEmptyException.class, 409),
          Map.entry(UnprocessableEntityException.class, 422));

  private final int status;
  private final byte[] body;

  private Reply(int status, byte[] body) {
    this.status = status;
    this.body = body;
  }

  static Reply ok(RESTResponse response) {
    return new Reply(200, RestJson.write(response));
  }

  static Reply error(int status, String type, String message) {
    String text = Objects.requireNonNullElse(message, type);
    return new Reply(
        status,
        RestJson.write(
            ErrorResponse.builder()
                .responseCode(status)
                .withType(type)
                .withMessage(
                    text.length() > MAX_MESSAGE ? text.substring(0, MAX_MESSAGE) + "..." : text)
                .build()));
  }

  static Reply of(Throwable failure) {
    for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
      if (REFUSALS.containsKey(type)) {
        return error(REFUSALS.get(type), type.getSimpleName(), failure.getMessage());
      }
    }
    LOG.warn("A REST request failed: {}", failure.getMessage(), failure);
    if (failure instanceof CommitStateUnknownException) {
      return error(
          500,
          "CommitStateUnknownException",
          "The commit may or may not have taken effect. Load the table to see, and delete no file.");
    }
    if (failure instanceof RuntimeException unchecked
        && IcebergFailures.explain("use the catalog", unchecked)
            instanceof SkipprException worded) {
      return worded instanceof TransientException
          ? error(503, "ServiceUnavailableException", worded.getMessage())
          : error(500, "ServiceFailureException", worded.getMessage());
    }
    return error(500, "ServiceFailureException", "The request failed. The server's log says why.");
  }

  int status() {
    return status;
  }

  byte[] body() {
    return body;
  }
}
