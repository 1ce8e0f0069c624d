package dev.skipprflink.job.decode.rules;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** A value converted to the type of its column, so that storing it cannot fail. */
public sealed interface Cell {
  record Null() implements Cell {}

  /** A boolean (0 or 1), a whole number, the bits of a float or double, days, or microseconds. */
  record Bits(long bits) implements Cell {}

  /** A decimal, unscaled by the scale of its column. */
  record Decimal(BigInteger unscaled) implements Cell {}

  record Text(String text) implements Cell {}

  /** The whole of the array that the buffer wraps. */
  record Bytes(ByteBuffer bytes) implements Cell {}

  record Items(List<Cell> items) implements Cell {}

  /** A row or a record, by the position of each column. Those left out are null. */
  record Fields(Map<Integer, Cell> byPosition) implements Cell {}
}
