package dev.skipprflink.sql.serve.flight;

import java.time.Duration;

/**
 * What bounds the endpoint's memory, and how long a client can hold others up.
 *
 * @param running how many queries run at once
 * @param waiting how many more may wait for their turn
 * @param stall how long a query lives while its client takes no rows
 */
record Limits(int running, int waiting, Duration stall) {
  static final Limits DEFAULT = new Limits(4, 100, Duration.ofMinutes(5));
}
