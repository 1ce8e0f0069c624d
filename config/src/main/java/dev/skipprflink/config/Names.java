package dev.skipprflink.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The rules for names that users choose. A fault completes the sentence "the name ...". */
final class Names {
  static final String NOT_A_PATH =
      "has a character that file names cannot hold here; outside ASCII, use a UTF-8 locale";

  private static final int MAX_FOLDER_BYTES = 120;
  private static final List<String> RESERVED =
      List.of("deadletters", "wal", "_skippr", "skippr", "metadata");

  private Names() {}

  static Optional<String> faultAsEntry(String name) {
    return name.isBlank() || name.contains(".")
        ? Optional.of("must be non-empty and contain no '.'")
        : Optional.empty();
  }

  static Optional<String> faultAsPipeline(String name) {
    if (RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
      return Optional.of("is reserved; choose one that is none of: " + Wording.listed(RESERVED));
    }
    Optional<String> fault = faultAsEntry(name);
    return fault.isPresent() ? fault : faultAsFolder(name);
  }

  /** Workspace and pipeline names become folders, which must stay inside the data directory. */
  static Optional<String> faultAsFolder(String name) {
    if (name.isBlank() || name.equals(".") || name.equals("..")) {
      return Optional.of("must not be empty, '.' or '..'");
    }
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c == '/' || c == '\\' || Character.isISOControl(c)) {
        return Optional.of("must contain no slash, backslash or control character");
      }
    }
    if (name.getBytes(UTF_8).length > MAX_FOLDER_BYTES) {
      return Optional.of("must be at most " + MAX_FOLDER_BYTES + " bytes long");
    }
    return Optional.empty();
  }

  static Optional<Path> asPath(String text) {
    try {
      return Optional.of(Path.of(text));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
