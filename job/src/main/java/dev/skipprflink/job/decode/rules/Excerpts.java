package dev.skipprflink.job.decode.rules;

import java.util.HexFormat;

/** Makes a piece of the input fit to stand in a message. */
public final class Excerpts {
  private static final int MAX_CHARACTERS = 200;

  private Excerpts() {}

  /** The start of the text, on one line, with nothing in it that a terminal would obey. */
  public static String of(String text) {
    StringBuilder excerpt = new StringBuilder();
    int at = 0;
    while (at < text.length() && excerpt.length() < MAX_CHARACTERS) {
      int character = text.codePointAt(at);
      if (Character.isISOControl(character)
          || Character.getType(character) == Character.SURROGATE) {
        excerpt.append("\\u").append(HexFormat.of().toHexDigits((char) character));
      } else {
        excerpt.appendCodePoint(character);
      }
      at += Character.charCount(character);
    }
    return at < text.length() ? excerpt + "..." : excerpt.toString();
  }
}
