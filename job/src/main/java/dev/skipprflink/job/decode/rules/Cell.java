package dev.skipprflink.job.decode.rules;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** A value converted to the type of its column, so that storing it cannot fail. */
public sealed interface Cell {
  record Null() implements Cell {}

  /** A boolean (0 or 1), a long, the bits of a double, days, or microseconds. */
  record Bits(long bits) implements Cell {}

  /** A decimal, unscaled by the scale of its column. */
  record Decimal(BigInteger unscaled) implements Cell {}

  record Text(String text) implements Cell {}

  record Items(List<Cell> items) implements Cell {}

  /** A row or a record, by the position of each column. Those left out are null. */
  record Fields(Map<Integer, Cell> byPosition) implements Cell {}
}
