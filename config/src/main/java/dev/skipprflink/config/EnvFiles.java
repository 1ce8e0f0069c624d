package dev.skipprflink.config;

import dev.skipprflink.config.document.DotEnv;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies one {@code .env} file to the variables gathered so far. */
final class EnvFiles implements DotEnv.Listener {
  private final String name;
  private final Map<String, String> variables;
  private final Map<String, String> stronger;
  private final Problems problems;
  private final Set<String> notes = new LinkedHashSet<>();

  private EnvFiles(
      String name, Map<String, String> variables, Map<String, String> stronger, Problems problems) {
    this.name = name;
    this.variables = variables;
    this.stronger = stronger;
    this.problems = problems;
  }

  /** {@code .env} fills what the shell leaves unset or empty; {@code .env.local} overrides both. */
  static Environment apply(
      Path directory, Environment shell, Problems problems, List<String> warnings) {
    Map<String, String> variables = new HashMap<>(shell.asMap());
    warnings.addAll(new EnvFiles(".env", variables, shell.asMap(), problems).read(directory));
    warnings.addAll(new EnvFiles(".env.local", variables, Map.of(), problems).read(directory));
    return Environment.of(variables);
  }

  private Set<String> read(Path directory) {
    Path file = directory.resolve(name);
    // A directory called .env is a Python virtual environment.
    if (Files.exists(file) && !Files.isDirectory(file)) {
      try {
        TextFile content = TextFile.read(file);
        if (content.guessedEncoding()) {
          assumed(0, TextFile.GUESSED_ENCODING);
        }
        DotEnv.parse(content.text(), this);
      } catch (SyntaxException e) {
        failed(e.line(), e.getMessage());
      }
    }
    return notes;
  }

  @Override
  public void assigned(String variable, String value) {
    if (stronger.getOrDefault(variable, "").isEmpty()) {
      variables.put(variable, value);
    }
  }

  @Override
  public Optional<String> lookUp(String variable) {
    return Optional.ofNullable(variables.get(variable));
  }

  @Override
  public void assumed(int line, String message) {
    notes.add(new Problem(new Place(name, line, ""), message).toString());
  }

  @Override
  public void failed(int line, String message) {
    problems.add(new Place(name, line, ""), message);
  }
}
