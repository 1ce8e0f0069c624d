package dev.skipprflink.sql.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import dev.skipprflink.job.schema.Alteration;
import dev.skipprflink.sql.dialect.Lexer;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.dialect.Token;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One file of ALTER TABLE statements, and of those that undo them. */
record MigrationFile(Path path, List<Statement.Alter> up, List<Statement.Alter> down) {
  static final String ENDING = ".sql";

  /** Lenient, since a marker that passed for a comment would run the down part as well. */
  private static final Pattern MARKER =
      Pattern.compile("(?i)--[-\\h]*+\\+?migrate(\\h*+:\\h*+|\\h++)(\\w*+).*");

  static MigrationFile read(Path path) {
    try {
      return parse(path, TextFile.read(path).text());
    } catch (SyntaxException | SkipprException e) {
      throw new SkipprException("Cannot use the migration " + path + ": " + e.getMessage(), e);
    }
  }

  static MigrationFile parse(Path path, String text) {
    MigrationFile file = new MigrationFile(path, new ArrayList<>(), new ArrayList<>());
    List<Statement.Alter> part = file.up();
    List<String> seen = new ArrayList<>();
    int start = 0;
    for (MatchResult marker : MARKER.matcher(text).results().toList()) {
      String word = marker.group(2).toLowerCase(Locale.ROOT);
      boolean alone =
          text.substring(text.lastIndexOf('\n', marker.start()) + 1, marker.start()).isBlank();
      boolean known = word.equals("up") || word.equals("down");
      if (!known && !marker.group(1).contains(":")) {
        continue; // A comment that starts with the word.
      } else if (!known || !alone || seen.contains(word)) {
        throw new SkipprException(
            "line "
                + lineAt(text, marker.start())
                + " has the marker '"
                + marker.group().strip()
                + "'. A file may have one '-- migrate:up' and one '-- migrate:down', each on a line of its own.");
      }
      seen.add(word);
      part.addAll(statements(text, start, marker.start()));
      part = word.equals("up") ? file.up() : file.down();
      start = marker.end();
    }
    part.addAll(statements(text, start, text.length()));
    file.check();
    return file;
  }

  /** Its name without the ending. */
  String id() {
    String name = path.getFileName().toString();
    return name.substring(0, name.length() - ENDING.length());
  }

  /** As it was typed; empty for a file with no statement. */
  List<String> pipelines() {
    return Stream.concat(up.stream(), down.stream())
        .map(Statement.Alter::pipeline)
        .distinct()
        .toList();
  }

  private void check() {
    if (up.isEmpty() && !down.isEmpty()) {
      throw new SkipprException("it has a down part, and no statement in its up part.");
    }
    boolean removes =
        up.stream()
            .map(Statement.Alter::action)
            .anyMatch(
                action -> action instanceof Alteration.Drop || action instanceof Alteration.Merge);
    if (removes && !down.isEmpty()) {
      throw new SkipprException(
          "a DROP or MERGE cannot be undone, so its file must have no down part. Remove the statements after '-- migrate:down'.");
    }
  }

  private static List<Statement.Alter> statements(String text, int start, int end) {
    // Blanks in place of what comes before keep the lines and columns of errors true.
    String part = blank(text.substring(0, start)) + text.substring(start, end);
    List<Statement.Alter> statements = new ArrayList<>();
    int first = -1;
    for (Token token : Lexer.tokens(part + "\n;")) {
      if (!token.is(";")) {
        first = first < 0 ? token.start() : first;
      } else if (first >= 0) {
        statements.add(statement(part, first, Math.min(token.start(), part.length())));
        first = -1;
      }
    }
    return statements;
  }

  private static Statement.Alter statement(String text, int start, int end) {
    String sql = text.substring(start, end);
    List<Token> words = Lexer.tokens(sql);
    if (!words.get(0).is("ALTER")
        || !Set.of("TABLE", "SCHEMA").contains(Token.at(words, 1).syntax())) {
      throw new SkipprException(
          "the statement on line "
              + lineAt(text, start)
              + " is not ALTER TABLE, and a migration takes no other.");
    }
    try {
      return (Statement.Alter) Statement.parse(sql);
    } catch (SkipprException e) {
      Statement.parse(blank(text.substring(0, start)) + sql); // Fails again, with the file's place.
      throw e;
    }
  }

  private static String blank(String text) {
    return text.replaceAll("[^\\n]", " ");
  }

  private static long lineAt(String text, int offset) {
    return text.substring(0, offset).chars().filter(c -> c == '\n').count() + 1;
  }
}
