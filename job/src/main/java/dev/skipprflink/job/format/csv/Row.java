package dev.skipprflink.job.format.csv;

import java.util.Collections;
import java.util.List;

/**
 * A row near the start of a file that is not blank.
 *
 * @param line where it starts, from 1
 * @param next where the record after it starts
 * @param cells without the spaces around them
 * @param padded whether a space follows every delimiter, or comes before every one
 * @param afterBlank whether a blank row comes just before it
 */
public record Row(
    int line,
    int start,
    int next,
    List<String> cells,
    boolean padded,
    boolean loose,
    boolean unclosed,
    boolean afterBlank) {
  int width() {
    return cells.size();
  }

  /** The cell at this place, which is empty past the last. */
  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  /** How many cells are not empty. */
  int filled() {
    return cells.size() - Collections.frequency(cells, "");
  }

  /** Whether it is a row, and no deadletter, under a header of so many cells. */
  public boolean fits(int names) {
    return !unclosed && cells.stream().skip(names).allMatch(String::isEmpty);
  }

  /** A name such as {@code #} or {@code #id} starts no comment, but only the width can tell. */
  boolean startsLikeComment() {
    return cell(0).startsWith("#") || cell(0).startsWith("//");
  }
}
