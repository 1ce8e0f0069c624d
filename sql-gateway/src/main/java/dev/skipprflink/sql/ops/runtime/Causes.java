package dev.skipprflink.sql.ops.runtime;

import dev.skipprflink.job.io.RootCause;
import java.util.Objects;
import java.util.regex.Pattern;

/** Words what Flink or Java threw for users, who know none of their classes. */
public final class Causes {
  private static final int MAX_LENGTH = 300;
  private static final Pattern JAVA_NAME =
      Pattern.compile("\\b(java|org|scala|dev)(\\.[a-z]\\w*)+\\.[A-Z]|\\w(Exception|Error)\\b");

  private Causes() {}

  /** A clause without a full stop. */
  public static String of(Throwable failure) {
    if (failure instanceof RowFailure) {
      return failure.getMessage();
    }
    if (failure instanceof StackOverflowError) {
      return "the value or the expression is too long or too deeply nested";
    }
    Throwable root = RootCause.of(failure);
    String line =
        Objects.requireNonNullElse(root.getMessage(), "")
            .strip()
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst("[.:]? *(Supported (form\\(s\\)|signatures are):.*)?$", "");
    if (line.isEmpty() || JAVA_NAME.matcher(line).find()) {
      return "a function cannot take its arguments";
    }
    return line.length() > MAX_LENGTH ? line.substring(0, MAX_LENGTH) + ".." : line;
  }
}
