package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.Numeral;
import dev.skipprflink.job.schema.ColumnType;

/** A record of {@link Value.Untyped} cells, which can be asked what they mean without parsing. */
public interface FlatRecord {
  /** Moves to the cell at this place, and returns whether it is other than null. */
  boolean select(int index);

  boolean isTrue();

  boolean isFalse();

  /** The number, or null if the cell is none. */
  Numeral number();

  /** The kind of date or time, or else {@code STRING}. */
  ColumnType.Kind time();
}
