package dev.skipprflink.job.log;

import java.io.Serializable;

/**
 * How far a destination's table is: the last entry whose rows it holds. The destination stores it
 * in the same atomic commit as those rows.
 */
public record Marker(String logId, EntryRef entry) implements Serializable {}
