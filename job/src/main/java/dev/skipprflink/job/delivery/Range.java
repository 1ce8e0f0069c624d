package dev.skipprflink.job.delivery;

import dev.skipprflink.job.log.Marker;
import java.io.Serializable;

/**
 * Consecutive commits of one table, delivered in one atomic step.
 *
 * @param sequence counts the table's ranges within one attempt, from zero
 * @param from the marker that the table must have, or null for none
 * @param parts how many parts it was cut into
 */
record Range(String table, long sequence, Marker from, Marker to, int parts)
    implements Serializable {}
