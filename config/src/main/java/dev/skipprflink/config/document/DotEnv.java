package dev.skipprflink.config.document;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses a {@code .env} file in the dialect that shells, Compose and the dotenv libraries share.
 */
public final class DotEnv {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?:export\\h++)?([A-Za-z_][\\w.-]*+)\\h*+=");
  private static final Pattern BARE_EXPORT =
      Pattern.compile("export\\h++\\w++\\h*+$", Pattern.MULTILINE);
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_]\\w*+)}");

  /** Receives the file's lines in order. No message quotes the file. */
  public interface Listener {
    void assigned(String name, String value);

    /** The variable's value so far, for a {@code ${NAME}} within a value. */
    Optional<String> lookUp(String name);

    void assumed(int line, String message);

    void failed(int line, String message);
  }

  private final String text;
  private final Listener listener;
  private int position;
  private int line = 1;
  private long expandedSize;

  private DotEnv(String text, Listener listener) {
    this.text = text + "\n";
    this.listener = listener;
  }

  public static void parse(String text, Listener listener) {
    new DotEnv(text, listener).lines();
  }

  private void lines() {
    while (position < text.length()) {
      skipSpaces();
      try {
        if (!atLineEndOrComment() && !match(BARE_EXPORT).lookingAt()) {
          assignment();
        }
      } catch (SyntaxException e) {
        listener.failed(e.line(), e.getMessage());
      }
      position = text.indexOf('\n', Math.min(position, text.length() - 1)) + 1;
      line++;
    }
  }

  private void assignment() throws SyntaxException {
    Matcher start = match(ASSIGNMENT);
    if (!start.lookingAt()) {
      throw new SyntaxException(line, "expected NAME=value; quote a value that spans lines");
    }
    position = start.end();
    skipSpaces();
    char first = text.charAt(position);
    listener.assigned(start.group(1), first == '"' || first == '\'' ? quoted(first) : unquoted());
  }

  private String unquoted() throws SyntaxException {
    if (Causes.startsWithCurlyQuote(text.substring(position, position + 1))) {
      throw new SyntaxException(line, Causes.CURLY_QUOTES);
    }
    StringBuilder value = new StringBuilder();
    int lengthWithoutTrailingSpace = 0;
    while (text.charAt(position) != '\n'
        && !(text.charAt(position) == '#' && isSpace(position - 1))) {
      boolean space = isSpace(position);
      appendExpanding(value);
      if (!space) {
        lengthWithoutTrailingSpace = value.length();
      }
    }
    return value.substring(0, lengthWithoutTrailingSpace);
  }

  private String quoted(char quote) throws SyntaxException {
    int firstLine = line;
    StringBuilder value = new StringBuilder();
    position++;
    while (text.charAt(position) != quote) {
      if (position == text.length() - 1) {
        throw new SyntaxException(firstLine, "a quote is never closed");
      }
      if (text.charAt(position) == '\n') {
        line++;
      }
      int escape =
          text.charAt(position) == '\\' ? "nrt\"\\$".indexOf(text.charAt(position + 1)) : -1;
      if (quote == '\'') {
        value.append(text.charAt(position++));
      } else if (escape >= 0) {
        value.append("\n\r\t\"\\$".charAt(escape));
        position += 2;
      } else {
        appendExpanding(value);
      }
    }
    position++;
    skipSpaces();
    if (!atLineEndOrComment()) {
      throw new SyntaxException(
          firstLine, "text follows the closing quote; put the whole value in one pair of quotes");
    }
    return value.toString();
  }

  private void appendExpanding(StringBuilder value) throws SyntaxException {
    if (text.startsWith("${", position)) {
      Matcher reference = match(REFERENCE);
      Optional<String> known =
          reference.lookingAt() ? listener.lookUp(reference.group(1)) : Optional.empty();
      if (known.isPresent()) {
        expandedSize += known.get().length();
        if (expandedSize > TextFile.MAX_BYTES) {
          throw new SyntaxException(line, "variables expand to more than the limit of 1 MiB");
        }
        value.append(known.get());
        position = reference.end();
        return;
      }
      listener.assumed(
          line,
          "a ${...} names no variable that is set, so it is kept as written; single quotes silence this note");
    }
    value.append(text.charAt(position++));
  }

  private Matcher match(Pattern pattern) {
    return pattern.matcher(text).region(position, text.length());
  }

  private boolean atLineEndOrComment() {
    return text.charAt(position) == '\n' || text.charAt(position) == '#';
  }

  private void skipSpaces() {
    while (isSpace(position)) {
      position++;
    }
  }

  private boolean isSpace(int index) {
    return text.charAt(index) == '\t' || Character.isSpaceChar(text.charAt(index));
  }
}
