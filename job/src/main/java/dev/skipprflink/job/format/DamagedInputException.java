package dev.skipprflink.job.format;

import java.io.IOException;

/** An archive can be read no further. All that came before this was good. */
final class DamagedInputException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean cut;

  private DamagedInputException(String reason, boolean cut) {
    super(reason);
    this.cut = cut;
  }

  static DamagedInputException cut(String what) {
    return new DamagedInputException("The " + what + " is cut short", true);
  }

  static DamagedInputException damaged(String what, String detail) {
    return new DamagedInputException(
        "The " + what + " is damaged (" + detail + "), so no more of it can be read", false);
  }

  /** Whether more bytes could mend it. */
  boolean isCut() {
    return cut;
  }
}
