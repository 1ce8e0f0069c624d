package dev.skipprflink.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the config file: the first candidate that exists. */
final class ConfigFinder {
  private static final String VARIABLE = "SKIPPR_CONFIG_FILE";
  private static final List<String> NAMES =
      List.of(
          "skippr.yml",
          "skippr.yaml",
          "skipprd.yml",
          "skipprd.yaml",
          "skipprd.toml",
          "skipprd.json");

  private ConfigFinder() {}

  /** The flag's file even if it is missing, then the one that is read, then a new one. */
  static Path toWrite(Path workingDirectory, Environment shell, Optional<Path> flag) {
    if (flag.isPresent()) {
      return workingDirectory.resolve(flag.get());
    }
    Optional<Path> named =
        shell.get(VARIABLE).filter(text -> !text.isEmpty()).flatMap(Names::asPath);
    List<Path> candidates =
        Stream.concat(named.stream(), NAMES.stream().map(Path::of))
            .map(workingDirectory::resolve)
            .toList();
    return candidates.stream().filter(Files::exists).findFirst().orElse(candidates.get(0));
  }

  /** A named file that is missing is a warning if another is found, and otherwise an error. */
  static Optional<Path> find(
      Path workingDirectory, Environment shell, Optional<Path> flag, List<String> warnings) {
    Map<String, Path> candidates = new LinkedHashMap<>();
    if (flag.isPresent()) {
      candidates.put("flag --config", flag.get());
    }
    String variable = shell.get(VARIABLE).orElse("");
    if (!variable.isEmpty()) {
      Optional<Path> path = Names.asPath(variable);
      if (path.isEmpty()) {
        Problem problem =
            new Problem(new Place("variable " + VARIABLE, 0, ""), "the path " + Names.NOT_A_PATH);
        throw ConfigException.invalid(Optional.empty(), List.of(problem));
      }
      candidates.put("variable " + VARIABLE, path.get());
    }
    for (String name : NAMES) {
      candidates.put(name, Path.of(name));
    }

    List<Problem> missing = new ArrayList<>();
    for (Map.Entry<String, Path> candidate : candidates.entrySet()) {
      Path file = workingDirectory.resolve(candidate.getValue());
      boolean named = !NAMES.contains(candidate.getKey());
      // A named file in a folder that cannot be entered is not missing: reading it gives the cause.
      if (Files.exists(file) || (named && !Files.notExists(file))) {
        for (Problem problem : missing) {
          warnings.add(problem + "; using '" + file + "' instead");
        }
        return Optional.of(file);
      }
      if (named) {
        missing.add(
            new Problem(
                new Place(candidate.getKey(), 0, ""), "config file '" + file + "' does not exist"));
      }
    }
    if (!missing.isEmpty()) {
      throw new ConfigException("No Skippr configuration found", missing);
    }
    return Optional.empty();
  }
}
