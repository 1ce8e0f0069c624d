package dev.skipprflink.job.connector;

/**
 * A row that a destination would not take. It keeps it, in the commit that landed the rows around
 * it, until the log has it as a deadletter.
 *
 * @param number rises within a table, with gaps
 * @param record the row, as JSON
 */
public record Refusal(long number, String record, String reason) {}
