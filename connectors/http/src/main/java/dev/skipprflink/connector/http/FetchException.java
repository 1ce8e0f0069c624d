package dev.skipprflink.connector.http;

import dev.skipprflink.config.SkipprException;

/**
 * A request failed for a reason that may have passed by the next one. It has no cause, which might
 * quote the URL.
 */
final class FetchException extends SkipprException {
  private static final long serialVersionUID = 1L;

  FetchException(RequestPlan request, String what) {
    super(request.method() + " " + request.shown() + " " + what + ". Nothing of it has landed.");
  }
}
