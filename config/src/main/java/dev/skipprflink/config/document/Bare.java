package dev.skipprflink.config.document;

import java.util.regex.Pattern;

/**
 * A YAML value that stands without quotes and that other readers do not take for text: a number, a
 * boolean, a date or null. The rest of an editable document is maps, lists and strings.
 */
public record Bare(String text) {
  public static final Bare NULL = new Bare("null");

  private static final Pattern TYPED =
      Pattern.compile(
          "y|n|yes|no|on|off|true|false|null|[-+]?\\.(?:inf|nan)|[-+]?\\.?[0-9][\\w.:+-]*+",
          Pattern.CASE_INSENSITIVE);

  /** Whether YAML 1.1 or 1.2 may give this text another type, were it not quoted. */
  static boolean looksTyped(String text) {
    return TYPED.matcher(text).matches();
  }
}
