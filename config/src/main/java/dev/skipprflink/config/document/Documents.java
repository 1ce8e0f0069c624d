package dev.skipprflink.config.document;

import java.util.Locale;

/** Parses a configuration file in the format that its name gives. */
public final class Documents {
  static final int MAX_DEPTH = 32;

  private Documents() {}

  /** Anything but {@code .toml} and {@code .json} is YAML. Only the parser in use is loaded. */
  public static Node parse(String fileName, String text) throws SyntaxException {
    String name = fileName.toLowerCase(Locale.ROOT);
    if (name.endsWith(".toml")) {
      return TomlReader.read(text);
    }
    return name.endsWith(".json") ? JsonReader.read(text) : YamlReader.read(text);
  }
}
