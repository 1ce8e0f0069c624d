package dev.skipprflink.job.log;

/**
 * What decoders counted.
 *
 * @param records every record that they were given
 * @param filtered those of them that a filter dropped
 */
public record Counts(long records, long filtered) {
  public static final Counts NONE = new Counts(0, 0);

  public Counts plus(Counts other) {
    return new Counts(records + other.records, filtered + other.filtered);
  }
}
