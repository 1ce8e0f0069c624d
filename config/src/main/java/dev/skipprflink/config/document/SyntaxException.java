package dev.skipprflink.config.document;

/** A file cannot be read or parsed. The message quotes nothing from it, as it may hold secrets. */
public final class SyntaxException extends Exception {
  private static final long serialVersionUID = 1L;

  private final int line;

  SyntaxException(int line, String message) {
    super(message);
    this.line = line;
  }

  static SyntaxException tooDeep(int line) {
    return new SyntaxException(
        line, "values nest more than " + Documents.MAX_DEPTH + " levels deep");
  }

  /** Counted from 1, or 0 if the whole file is at fault. */
  public int line() {
    return line;
  }
}
