package dev.skipprflink.config;

import java.io.Serializable;

/**
 * Where a value was given.
 *
 * @param source a file's name, a variable or a flag
 * @param line counted from 1, or 0 where there is none
 * @param path the dotted keys that lead to the value, or empty
 */
public record Place(String source, int line, String path) implements Serializable {
  @Override
  public String toString() {
    return source + (line > 0 ? ":" + line : "") + (path.isEmpty() ? "" : ", at " + path);
  }
}
