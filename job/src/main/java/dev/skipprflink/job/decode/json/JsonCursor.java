package dev.skipprflink.job.decode.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * A place in a line of JSON. A method that returns a boolean moves past what it names, or says that
 * it is not there.
 *
 * <p>The line must end in LF, with {@link #PADDING} bytes of the array after that. Nothing moves
 * past an LF, so no loop needs to check for the end of the input.
 */
public final class JsonCursor {
  public static final int PADDING = Long.BYTES;

  private static final long NULL = word("null");
  private static final long TRUE = word("true");
  private static final long FALSE = word("false");

  private final byte[] bytes;
  private final StringScanner string;
  private final Numeral numeral;
  private int position;

  public JsonCursor(byte[] bytes) {
    this.bytes = bytes;
    this.string = new StringScanner(bytes);
    this.numeral = new Numeral(bytes);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public void moveTo(int newPosition) {
    position = newPosition;
  }

  /** The last string read. */
  public StringScanner string() {
    return string;
  }

  /** The last number read. */
  public Numeral numeral() {
    return numeral;
  }

  /** Moves past white space, and returns the byte after it. */
  public byte peek() {
    byte next = bytes[position];
    return next > ' ' ? next : skipSpace();
  }

  private byte skipSpace() {
    int at = position;
    while (bytes[at] == ' ' || bytes[at] == '\t' || bytes[at] == '\r') {
      at++;
    }
    position = at;
    return bytes[at];
  }

  public boolean take(char punctuation) {
    if (bytes[position] != punctuation && peek() != punctuation) {
      return false;
    }
    position++;
    return true;
  }

  public boolean takeNull() {
    return takeWord(NULL, 4);
  }

  public boolean takeTrue() {
    return takeWord(TRUE, 4);
  }

  public boolean takeFalse() {
    return takeWord(FALSE, 5);
  }

  public boolean takeString() {
    return bytes[position] == '"' && advanceTo(string.read(position + 1));
  }

  public boolean takeNumber() {
    return advanceTo(numeral.read(position));
  }

  /** Takes a number, or a string that holds just a number. */
  public boolean takeNumberEvenIfQuoted() {
    boolean quoted = bytes[position] == '"';
    int end = numeral.read(quoted ? position + 1 : position);
    return quoted ? end >= 0 && bytes[end] == '"' && advanceTo(end + 1) : advanceTo(end);
  }

  /** Moves past one value of any depth. It is exact for valid JSON, and lets some invalid by. */
  public boolean skipValue() {
    int depth = 0;
    do {
      byte next = peek();
      if (next == '{' || next == '[') {
        depth++;
        position++;
      } else if (next == '}' || next == ']') {
        depth--;
        position++;
      } else if (next == ',' || next == ':') {
        position++;
      } else if (!(takeString() || takeNumber() || takeNull() || takeTrue() || takeFalse())) {
        return false;
      }
    } while (depth > 0);
    return true;
  }

  /** Moves to the LF that ends the line, and returns its place. */
  public int skipToLineEnd() {
    long marks = Words.markEqual(Words.at(bytes, position), '\n');
    while (marks == 0) {
      position += Long.BYTES;
      marks = Words.markEqual(Words.at(bytes, position), '\n');
    }
    position += Words.beforeMark(marks);
    return position;
  }

  private boolean takeWord(long word, int length) {
    return (Words.at(bytes, position) & Words.firstBytes(length)) == word
        && advanceTo(position + length);
  }

  private boolean advanceTo(int end) {
    if (end < 0) {
      return false;
    }
    position = end;
    return true;
  }

  private static long word(String text) {
    return Words.at(Arrays.copyOf(text.getBytes(US_ASCII), Long.BYTES), 0);
  }
}
