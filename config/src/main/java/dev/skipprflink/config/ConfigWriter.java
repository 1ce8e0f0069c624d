package dev.skipprflink.config;

import dev.skipprflink.config.document.Documents;
import dev.skipprflink.config.document.Node;
import dev.skipprflink.config.document.SavedText;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import dev.skipprflink.config.document.YamlEditor;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Changes a YAML config file, once the result has been validated. It keeps the file's layout. */
public final class ConfigWriter {
  /**
   * What a save did.
   *
   * @param warnings valid settings in the file that are not supported yet
   */
  public record Saved(boolean created, boolean changed, List<String> warnings) {}

  private record Merged(SavedText content, List<String> warnings) {}

  private final Path workingDirectory;
  private final Environment shell;
  private final List<ConnectorType> connectors;
  private final Path file;
  private final String name;

  /** Writes the named file, or else the one that other commands find, or else a new skippr.yml. */
  public ConfigWriter(
      Path workingDirectory,
      Environment shell,
      Optional<Path> named,
      List<ConnectorType> connectors) {
    this.workingDirectory = workingDirectory.toAbsolutePath();
    this.shell = shell;
    this.connectors = connectors;
    this.file = ConfigFinder.toWrite(this.workingDirectory, shell, named);
    this.name = String.valueOf(file.getFileName());
    if (!name.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml")) {
      throw new SkipprException(
          "'"
              + file
              + "' is not a YAML (.yml / .yaml) file, and only those are written. Edit it by hand, or pass --config skippr.yml.");
    }
  }

  public Path file() {
    return file;
  }

  /** The text that {@link #save} would write. */
  public String preview(Consumer<Draft> change) {
    try {
      byte[] before = Files.notExists(file) ? new byte[0] : TextFile.bytesOf(file);
      return merge(before, change).content().text();
    } catch (SyntaxException e) {
      throw unreadable(e);
    }
  }

  /**
   * Applies the change to the file as it is now. The change runs again if another save was first.
   *
   * @throws SkipprException if the result is not valid or cannot be written; the file is as it was
   */
  public Saved save(Consumer<Draft> change) {
    AtomicReference<Merged> merged = new AtomicReference<>();
    try {
      SharedFile.Outcome outcome =
          SharedFile.update(
              file,
              before -> {
                merged.set(merge(before, change));
                return merged.get().content().bytes();
              });
      return new Saved(
          outcome == SharedFile.Outcome.CREATED,
          outcome != SharedFile.Outcome.UNCHANGED,
          merged.get().warnings());
    } catch (IOException e) {
      throw new SkipprException(
          "Cannot write '" + file + "': " + reason(e) + ". Nothing was changed.", e);
    }
  }

  private Merged merge(byte[] bytes, Consumer<Draft> change) {
    try {
      SavedText before = SavedText.of(bytes);
      Site root = root(before);
      Problems shape = new Problems();
      shape.expectMap(root);
      DuplicateKeys.report(root, shape);
      refuse(shape.inFileOrder());
      List<Problem> earlier = review(root);
      refuse(earlier.stream().filter(SinkRules::isDrift).toList());

      Draft draft = new Draft(YamlEditor.read(before.text()));
      change.accept(draft);
      SavedText after = YamlEditor.rewrite(before, draft.document()).orElseThrow(this::uneditable);
      List<Problem> problems = review(root(SavedText.of(after.bytes())));
      refuse(
          problems.stream()
              .filter(problem -> !problem.isUnsupported())
              .map(problem -> asOnDisk(problem, earlier))
              .toList());
      return new Merged(after, problems.stream().map(Problem::toString).toList());
    } catch (SyntaxException e) {
      throw unreadable(e);
    }
  }

  private Site root(SavedText content) throws SyntaxException {
    Node node = Documents.parse(name, content.text());
    return new Site(node, new Place(name, node.line(), ""));
  }

  private List<Problem> review(Site root) {
    return ConfigLoader.review(workingDirectory, file, root, shell, connectors);
  }

  /** The merged text is not written, so its lines would mislead. */
  private static Problem asOnDisk(Problem problem, List<Problem> earlier) {
    Place place = problem.place();
    return earlier.stream()
        .filter(old -> old.message().equals(problem.message()))
        .filter(old -> old.place().path().equals(place.path()))
        .findFirst()
        .orElse(new Problem(new Place(place.source(), 0, place.path()), problem.message()));
  }

  private void refuse(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw ConfigException.invalid(Optional.of(file), problems);
    }
  }

  private ConfigException unreadable(SyntaxException e) {
    return ConfigException.invalid(
        Optional.of(file), List.of(new Problem(new Place(name, e.line(), ""), e.getMessage())));
  }

  private SkipprException uneditable() {
    return new SkipprException(
        "The change cannot be made safely in '"
            + file
            + "', which may use rare YAML such as '? key'. Edit the file by hand.");
  }

  private static String reason(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied, for the file or its folder";
    }
    return e instanceof FileSystemException failure
        ? Objects.requireNonNullElse(failure.getReason(), "its folder cannot be made")
        : e.getMessage();
  }
}
