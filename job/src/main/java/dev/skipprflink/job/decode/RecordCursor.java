package dev.skipprflink.job.decode;

import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.infer.Inference;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;

/**
 * Steps through the records of some {@link Lines}. On one record, its methods may be called in any
 * order and any number of times.
 */
public interface RecordCursor {
  /** Moves to the next record that is not blank. */
  boolean next();

  /** The size of the record in bytes. */
  int length();

  /**
   * A copy of this record alone, as it was written and without its line ending, for a deadletter.
   * Its offset is the record's own, and its layout reads it again.
   */
  Lines raw();

  /** The record. This defines what is right; the other ways are only faster. */
  Value.Fields parse() throws Rejection;

  /**
   * Adds the row that {@link #parse} and {@link dev.skipprflink.job.decode.rules.Fit} would make,
   * or declines for any reason and changes nothing.
   */
  default boolean scanInto(TableBuilder table) {
    return false;
  }

  /**
   * The text of a field's value, found without parsing; null for any reason. It may be wrong only
   * for a record that {@link #scanInto} declines.
   */
  default String peek(FieldPath field) {
    return null;
  }

  /** True only if adding the record to the inference would change nothing. */
  default boolean isFamiliar(Inference inference) {
    return false;
  }
}
