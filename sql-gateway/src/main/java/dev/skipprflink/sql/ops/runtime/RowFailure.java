package dev.skipprflink.sql.ops.runtime;

/** An expression has no value for one row. It carries no stack trace, since every row may fail. */
public final class RowFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_SHOWN = 80;

  /** The cause is for users, and continues a sentence. */
  public RowFailure(String cause) {
    super(cause, null, false, false);
  }

  static RowFailure notA(Object text, String what) {
    String value = text.toString();
    return new RowFailure(
        "'"
            + (value.length() > MAX_SHOWN ? value.substring(0, MAX_SHOWN) + "..." : value)
            + "' is not "
            + what);
  }

  static RowFailure tooLarge(Object value, String type) {
    return new RowFailure(value + " does not fit in " + type);
  }
}
