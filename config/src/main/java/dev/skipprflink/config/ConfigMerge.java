package dev.skipprflink.config;

import dev.skipprflink.config.document.Documents;
import dev.skipprflink.config.document.SavedText;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.YamlEditor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Applies a change to YAML text, and refuses a result that is not valid.
 *
 * @param name what messages call the text
 */
record ConfigMerge(
    Path workingDirectory,
    Environment shell,
    List<ConnectorType> connectors,
    Optional<Path> file,
    String name) {
  record Merged(SavedText content, List<String> warnings) {}

  Merged apply(byte[] bytes, Consumer<Draft> change) {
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

  Object read(String text) {
    try {
      return YamlEditor.read(text);
    } catch (SyntaxException e) {
      throw unreadable(e);
    }
  }

  private Site root(SavedText content) throws SyntaxException {
    return Site.root(Documents.parseYaml(content.text()), name);
  }

  private List<Problem> review(Site root) {
    return ConfigLoader.review(
        workingDirectory,
        file.map(Path::getParent).orElse(workingDirectory),
        root,
        shell,
        connectors);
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
      throw ConfigException.invalid(file, problems);
    }
  }

  private ConfigException unreadable(SyntaxException e) {
    return ConfigException.unreadable(file, name, e);
  }

  private SkipprException uneditable() {
    return new SkipprException(
        "The change cannot be made safely in '"
            + file.map(Path::toString).orElse(name)
            + "', which may use rare YAML such as '? key'. Edit the file by hand.");
  }
}
