package dev.skipprflink.connector.http;

import java.io.Serializable;
import java.time.Duration;

/**
 * What the server takes on.
 *
 * @param heldBytes of all bodies that are arriving or waiting for their commit
 * @param waitingRequests that have arrived whole, and wait for their commit
 * @param slowAfter an upload that has taken this long gives way when others need its memory
 */
record Limits(
    int bodyBytes,
    long heldBytes,
    int waitingRequests,
    int connections,
    Duration requestTimeout,
    Duration slowAfter)
    implements Serializable {
  static Limits of(int bodyBytes, Duration requestTimeout) {
    return new Limits(
        bodyBytes,
        Math.max(64L << 20, bodyBytes),
        1024,
        2048,
        requestTimeout,
        Duration.ofSeconds(2));
  }
}
