package dev.skipprflink.submitter.output;

import java.io.PrintStream;
import java.util.HexFormat;

/**
 * Standard output and error, shared by results, warnings and the progress line. Users' text passes
 * through here, so control characters are shown and never obeyed.
 */
public final class Terminal {
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintStream out;
  private final PrintStream err;
  private final boolean interactive;
  private boolean statusShown;

  /** {@code interactive}: standard error is a terminal that can redraw a line. */
  public Terminal(PrintStream out, PrintStream err, boolean interactive) {
    this.out = out;
    this.err = err;
    this.interactive = interactive;
  }

  /** For output that has done its own escaping. */
  public PrintStream rawOut() {
    return out;
  }

  public synchronized void println(String text) {
    print(out, text);
  }

  public synchronized void printError(String text) {
    print(err, text);
  }

  /** Replaces the line at the bottom; it is cut, not wrapped, if the window is narrower. */
  synchronized void status(String line) {
    if (interactive) {
      err.print(CLEAR_LINE + "\033[?7l" + printable(line).replace('\n', ' ') + "\033[?7h");
      err.flush();
      statusShown = true;
    }
  }

  private void print(PrintStream stream, String text) {
    if (statusShown) {
      err.print(CLEAR_LINE);
      err.flush();
      statusShown = false;
    }
    stream.print(printable(text) + "\n");
    stream.flush();
  }

  public static String printable(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) && c != '\n' && c != '\t') {
        shown.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }
}
