package dev.skipprflink.config;

import dev.skipprflink.config.document.SyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The configuration cannot be used. The message lists the problems, one to a line. */
public final class ConfigException extends SkipprException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_LISTED = 50;

  private final Problem[] problems;

  ConfigException(String heading, List<Problem> problems) {
    super(describe(heading, problems));
    this.problems = problems.toArray(new Problem[0]);
  }

  static ConfigException invalid(Optional<Path> file, List<Problem> problems) {
    String where = file.isPresent() ? " in '" + file.get() + "'" : "";
    return new ConfigException("Invalid Skippr configuration" + where, problems);
  }

  /** {@code name} is what messages call the text. */
  static ConfigException unreadable(Optional<Path> file, String name, SyntaxException cause) {
    return invalid(
        file, List.of(new Problem(new Place(name, cause.line(), ""), cause.getMessage())));
  }

  public List<Problem> problems() {
    return List.of(problems);
  }

  private static String describe(String heading, List<Problem> problems) {
    StringBuilder text = new StringBuilder(Wording.printable(heading)).append(": ");
    if (problems.size() == 1) {
      return text.append(problems.get(0)).toString();
    }
    text.append(problems.size()).append(" problems");
    for (Problem problem : problems.subList(0, Math.min(problems.size(), MAX_LISTED))) {
      text.append("\n  - ").append(problem);
    }
    if (problems.size() > MAX_LISTED) {
      text.append("\n  and ").append(problems.size() - MAX_LISTED).append(" more");
    }
    return text.toString();
  }
}
