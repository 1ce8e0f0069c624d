package dev.skipprflink.job.decode.csv;

import java.io.Serializable;

/**
 * How a file marks its cells and records.
 *
 * @param delimiter an ASCII character
 * @param crEndsLines whether a CR alone ends a line, as LF always does
 * @param padded whether spaces around a cell are only layout, and no part of its text
 */
public record Dialect(char delimiter, boolean crEndsLines, boolean padded) implements Serializable {
  /** The byte that ends a line besides LF, or LF again. */
  public char otherLineEnd() {
    return crEndsLines ? '\r' : '\n';
  }
}
