package dev.skipprflink.sql.serve.flight;

import java.time.Duration;

/**
 * What bounds the endpoint's memory, and how long a client can hold others up.
 *
 * @param running how many queries run at once
 * @param waiting how many more may wait for their turn
 * @param stall how long a query lives while its client takes no rows
 */
public record QueryLimits(int running, int waiting, Duration stall) {
  public static final QueryLimits DEFAULT = new QueryLimits(4, 100, Duration.ofMinutes(5));
}
