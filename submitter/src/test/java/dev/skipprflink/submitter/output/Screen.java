package dev.skipprflink.submitter.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A terminal whose two streams are kept. */
final class Screen {
  private static final Pattern STATUS =
      Pattern.compile("\r\033\\[K\033\\[\\?7l([^\033]*)\033\\[\\?7h\\z");

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  final Terminal terminal;

  Screen(boolean interactive) {
    terminal =
        new Terminal(
            new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), interactive);
  }

  String out() {
    return out.toString(UTF_8);
  }

  String err() {
    return err.toString(UTF_8);
  }

  /** The progress line that is showing, or the empty text. */
  String status() {
    Matcher status = STATUS.matcher(err());
    return status.find() ? status.group(1) : "";
  }
}
