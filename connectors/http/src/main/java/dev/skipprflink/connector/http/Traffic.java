package dev.skipprflink.connector.http;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shares out memory and connections. Bytes count as they arrive, not as they are announced, and
 * whoever is slowest gives way first. Only the server's thread changes it.
 */
final class Traffic {
  private final Limits limits;

  /** The connections whose turn it is to send; the one that has had it longest comes first. */
  private final Set<Exchange> sending = new LinkedHashSet<>();

  private final Set<Exchange> waiting = new HashSet<>();
  private long heldBytes;
  private volatile long activeNanos = System.nanoTime();

  Traffic(Limits limits) {
    this.limits = limits;
  }

  /** How long ago a body last grew or was answered. Refused requests do not count. */
  Duration silence() {
    return Duration.ofNanos(System.nanoTime() - activeNanos);
  }

  void opened(Exchange exchange) {
    sending.add(exchange);
    if (sending.size() + waiting.size() > limits.connections()) {
      Exchange oldest = sending.iterator().next();
      sending.remove(oldest);
      oldest.hangUp();
    }
  }

  void beganSending(Exchange exchange) {
    sending.remove(exchange);
    sending.add(exchange);
  }

  void closed(Exchange exchange) {
    sending.remove(exchange);
  }

  /** Whether there is memory for this much more of the exchange's body. */
  boolean hold(Exchange exchange, int bytes) {
    if (heldBytes + bytes > limits.heldBytes()) {
      for (Exchange other : List.copyOf(sending)) {
        if (heldBytes + bytes > limits.heldBytes()
            && other != exchange
            && other.isUploadingFor(limits.slowAfter())) {
          other.refuse(Reply.BUSY);
        }
      }
    }
    if (heldBytes + bytes > limits.heldBytes()) {
      return false;
    }
    heldBytes += bytes;
    activeNanos = System.nanoTime();
    return true;
  }

  void release(int bytes) {
    heldBytes -= bytes;
  }

  /** Whether one more request may wait for its commit. */
  boolean beginWaiting(Exchange exchange) {
    if (waiting.size() >= limits.waitingRequests()) {
      return false;
    }
    sending.remove(exchange);
    waiting.add(exchange);
    return true;
  }

  void endWaiting(Exchange exchange) {
    waiting.remove(exchange);
    activeNanos = System.nanoTime();
  }

  List<Exchange> all() {
    return Stream.concat(waiting.stream(), sending.stream()).toList();
  }
}
