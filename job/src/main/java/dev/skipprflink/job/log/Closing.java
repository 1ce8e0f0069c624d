package dev.skipprflink.job.log;

/**
 * Closes the deadletters of the commits above entry {@code after}, up to and with {@code through}:
 * they were replayed or purged. Those that are to stay are committed again in the same entry.
 *
 * @param hasSink whether the ones that stay are copies of what the deadletter sink gets anyway
 */
public record Closing(String table, long after, long through, boolean hasSink) {}
