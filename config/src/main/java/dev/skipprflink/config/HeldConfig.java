package dev.skipprflink.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.config.document.Documents;
import dev.skipprflink.config.document.Node;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A configuration that a program holds as text, and need never save.
 *
 * @param file where it is from or is meant to go, which is where its {@code .env} files are
 * @param yaml the file's text, or for JSON and TOML its meaning
 */
public record HeldConfig(Path workingDirectory, Optional<Path> file, String yaml) {
  /** A text and what was noted on the way to it. */
  public record Noted(HeldConfig config, List<String> warnings) {}

  /**
   * Reads the named file, or else the one that commands find. If they find none, it is empty. Only
   * the syntax is checked.
   */
  public static Noted read(Path workingDirectory, Environment shell, Optional<Path> named) {
    Path file = ConfigFinder.toWrite(workingDirectory, shell, named);
    if (Files.notExists(file)) {
      if (named.isPresent()) {
        throw new SkipprException(
            Wording.printable("The config file '" + file + "' does not exist."));
      }
      return new Noted(new HeldConfig(workingDirectory, Optional.of(file), ""), List.of());
    }
    String name = String.valueOf(file.getFileName());
    try {
      TextFile content = TextFile.read(file);
      Node root = Documents.parse(name, content.text());
      String yaml = Documents.isYaml(name) ? content.text() : Documents.toYaml(root);
      return new Noted(
          new HeldConfig(workingDirectory, Optional.of(file), yaml),
          content.guessedEncoding()
              ? List.of(new Problem(new Place(name, 0, ""), TextFile.GUESSED_ENCODING).toString())
              : List.of());
    } catch (SyntaxException e) {
      throw ConfigException.unreadable(Optional.of(file), name, e);
    }
  }

  /** By section, the names of its pipelines or entries. */
  public Map<String, List<String>> names() {
    Site root = root();
    return Stream.concat(Stream.of("pipelines"), Stream.of(Section.values()).map(Section::key))
        .collect(
            Collectors.toMap(key -> key, key -> List.copyOf(root.member(key).members().keySet())));
  }

  /**
   * The text with the change made.
   *
   * @throws SkipprException if the result is not valid
   */
  public Noted with(Consumer<Draft> change, Environment shell, List<ConnectorType> connectors) {
    ConfigMerge.Merged merged =
        new ConfigMerge(workingDirectory, shell, connectors, file, name())
            .apply(yaml.getBytes(UTF_8), change);
    return new Noted(
        new HeldConfig(workingDirectory, file, merged.content().text()), merged.warnings());
  }

  /** The shell's variables with the {@code .env} files applied. It adds to {@code warnings}. */
  public Environment environment(Environment shell, List<String> warnings) {
    Problems problems = new Problems();
    Environment all =
        EnvFiles.apply(
            file.map(Path::getParent).orElse(workingDirectory), shell, problems, warnings);
    if (!problems.isEmpty()) {
      throw ConfigException.invalid(file, problems.inFileOrder());
    }
    return all;
  }

  /** Resolves the references of this pipeline and of no other, and reads no file. */
  public Config loadFor(String pipeline, Environment environment, List<ConnectorType> connectors) {
    return ConfigLoader.loadFor(pipeline, workingDirectory, file, root(), environment, connectors);
  }

  @Override
  public String toString() {
    return "HeldConfig[" + name() + "]";
  }

  private Site root() {
    try {
      return Site.root(Documents.parseYaml(yaml), name());
    } catch (SyntaxException e) {
      throw ConfigException.unreadable(file, name(), e);
    }
  }

  private String name() {
    return file.map(path -> String.valueOf(path.getFileName()))
        .map(name -> Documents.isYaml(name) ? name : name + " as YAML")
        .orElse("the config");
  }
}
